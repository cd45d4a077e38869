/*
 * Reads the match-3 board in a screenshot, and prints its best swaps.
 *
 *     cc examples/c/read_board.c -Iinclude -Ltarget/release -ltapsight -o read_board
 *     LD_LIBRARY_PATH=target/release ./read_board screenshot.png
 *
 * A game would fill in a ts_frame with its own pixels, and call ts_reader_read on each frame.
 */
#include <stdio.h>

#include "tapsight.h"

enum { BEST = 3 };

static ts_status print_cells(const ts_board *board) {
    ts_grid grid = {.struct_size = sizeof grid};
    ts_status status = ts_board_grid(board, &grid);
    for (uint32_t index = 0; status == TS_OK && index < grid.rows * grid.cols; index++) {
        ts_cell cell;
        status = ts_board_cell(board, index / grid.cols, index % grid.cols, &cell);
        if (status != TS_OK) break;
        if (cell.kind == TS_NO_KIND) {
            printf("  %c", cell.content == TS_CONTENT_HOLE ? '.' : '#');
        } else {
            printf("%3d", (int)cell.kind);
        }
        if ((index + 1) % grid.cols == 0) putchar('\n');
    }
    return status;
}

static ts_status print_swaps(const ts_board *board) {
    ts_swap swaps[BEST];
    size_t total;
    ts_status status = ts_board_swaps(board, NULL, swaps, BEST, &total);
    if (status != TS_OK) return status;
    printf("legal swaps: %zu\n", total);
    for (const ts_swap *swap = swaps; swap < swaps + (total < BEST ? total : BEST); swap++) {
        printf("drag (%.0f, %.0f) to (%.0f, %.0f), clears %u\n", swap->start.x, swap->start.y, swap->end.x,
               swap->end.y, (unsigned)swap->cleared);
    }
    return TS_OK;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fprintf(stderr, "usage: %s SCREENSHOT\n", argv[0]);
        return 2;
    }
    ts_image *image = NULL;
    ts_reader *reader = NULL;
    const ts_board *board = NULL; /* The reader owns it. */
    ts_frame frame = {.struct_size = sizeof frame};

    ts_status status = ts_image_load(argv[1], &image);
    if (status == TS_OK) status = ts_image_frame(image, &frame);
    if (status == TS_OK) status = ts_reader_new(NULL, &reader);
    if (status == TS_OK) status = ts_reader_read(reader, &frame, &board);
    if (status == TS_OK) status = print_cells(board);
    if (status == TS_OK) status = print_swaps(board);
    if (status != TS_OK) fprintf(stderr, "%s\n", status == TS_NOT_FOUND ? "no board" : ts_last_error());

    ts_reader_free(reader);
    ts_image_free(image);
    ts_shutdown();
    return status == TS_OK ? 0 : status == TS_NOT_FOUND ? 1 : 2;
}
