#include "check.h"

static void supplied_boards(void) {
    const int kinds[8] = {0, 0, 1, 0, 2, 3, 2, 3};
    ts_cell cells[8];
    for (int i = 0; i < 8; i++) cells[i] = (ts_cell){TS_CONTENT_PIECE, kinds[i], 1};
    ts_grid grid = {sizeof grid, .rows = 2, .cols = 4, .origin = {100, 50}, .pitch = {40, 30}};
    ts_board *board;
    CHECK_ERROR(ts_board_new(&grid, cells, 7, &board), TS_ERROR_ARGUMENT, "take 8 cells");
    CHECK_ERROR(ts_board_new(&grid, NULL, 8, &board), TS_ERROR_ARGUMENT, "cells is null");
    cells[5].content = 9;
    CHECK_ERROR(ts_board_new(&grid, cells, 8, &board), TS_ERROR_ARGUMENT, "cells[5].content");
    cells[5].content = TS_CONTENT_OBSTACLE;
    CHECK_OK(ts_board_new(&grid, cells, 8, &board));

    ts_swap swap;
    size_t total;
    ts_goal goal = {TS_GOAL_OBSTACLES, 5};
    ts_rules rules = {sizeof rules, TS_RULE_MATCHES_HIT_OBSTACLES, &goal, 1};
    CHECK_OK(ts_board_swaps(board, NULL, NULL, 0, &total));
    CHECK(total == 1);
    CHECK_OK(ts_board_swaps(board, &rules, &swap, 1, &total));
    CHECK(swap.start.x == 220 && swap.end.x == 180 && swap.to.col == 2);
    CHECK(swap.shape == TS_SHAPE_THREE && swap.cleared == 3 && swap.gain == 1);
    CHECK_ERROR(ts_board_swaps(board, NULL, NULL, 1, &total), TS_ERROR_ARGUMENT, "swaps is null");
    CHECK_ERROR(ts_board_swaps(NULL, NULL, &swap, 1, &total), TS_ERROR_ARGUMENT, "board is null");
    rules.flags = 16;
    CHECK_ERROR(ts_board_swaps(board, &rules, &swap, 1, &total), TS_ERROR_ARGUMENT, "flags");

    ts_cell cell;
    CHECK_OK(ts_board_cell(board, 1, 1, &cell));
    CHECK(cell.content == TS_CONTENT_OBSTACLE);
    CHECK_ERROR(ts_board_cell(board, 0, 4, &cell), TS_ERROR_ARGUMENT, "outside");

    char *json;
    CHECK_OK(ts_board_json(board, NULL, &json));
    CHECK(strstr(json, "\"start\":[220.0,50.0]"));
    ts_string_free(json);
    ts_board_free(board);

    CHECK_ERROR(ts_board_parse("AB/A", &board), TS_ERROR_ARGUMENT, "row 1");
    CHECK_OK(ts_board_parse("AAC/ABA", &board));
    rules = (ts_rules){sizeof rules, .flags = TS_RULE_SQUARES};
    CHECK_OK(ts_board_swaps(board, &rules, &swap, 1, &total));
    CHECK(total == 3 && swap.shape == TS_SHAPE_SQUARE);
    ts_board_free(board);
}

static void frames_with_no_board(void) {
    /* On the heap and with no slack, so that Valgrind sees a read past the last row. */
    const size_t length = 99 * 420 + 400;
    uint8_t *pixels = calloc(length, 1);
    const ts_frame blank = {sizeof blank, TS_FORMAT_BGRA, pixels, length, 100, 100, 420, .bottom_up = 1};
    ts_board *board;
    CHECK(ts_board_read(&blank, &board) == TS_NOT_FOUND && board == NULL);
    CHECK_ERROR(ts_board_read(NULL, &board), TS_ERROR_ARGUMENT, "frame is null");

    ts_frame bad = blank;
    bad.length--;
    CHECK_ERROR(ts_board_read(&bad, &board), TS_ERROR_IMAGE, "but there are");
    bad = blank, bad.stride = 399;
    CHECK_ERROR(ts_board_read(&bad, &board), TS_ERROR_IMAGE, "stride");
    bad = blank, bad.format = 0;
    CHECK_ERROR(ts_board_read(&bad, &board), TS_ERROR_ARGUMENT, "format");
    bad = blank, bad.pixels = NULL;
    CHECK_ERROR(ts_board_read(&bad, &board), TS_ERROR_ARGUMENT, "null");

    ts_reader *reader;
    const ts_board *seen;
    const ts_example example = {"red", NULL};
    ts_hints hints = {sizeof hints, .examples = &example, .example_count = 1};
    CHECK_ERROR(ts_reader_new(&hints, &reader), TS_ERROR_ARGUMENT, "example's frame is null");
    CHECK_OK(ts_reader_new(NULL, &reader));
    CHECK(ts_reader_read(reader, &blank, &seen) == TS_NOT_FOUND && seen == NULL);
    CHECK_ERROR(ts_reader_refused(reader, (ts_place){0, 0}, (ts_place){0, 1}), TS_ERROR_ARGUMENT, "not neighbours");
    ts_reader_state state = {.struct_size = sizeof state, .settled = 1};
    CHECK_OK(ts_reader_get_state(reader, &state));
    CHECK(!state.settled);
    CHECK_OK(ts_reader_reset(reader));
    ts_reader_free(reader);
    free(pixels);
}

int main(void) {
    supplied_boards();
    frames_with_no_board();
    CHECK_OK(ts_shutdown());
    return 0;
}
