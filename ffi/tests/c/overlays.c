#include "check.h"

enum { SIDE = 96 };

static uint8_t screen[SIDE][SIDE];

/* Checks that the gray screen was drawn on in colour, and that the picture survives a file. Frees the image. */
static void check_drawn(ts_image *image) {
    ts_frame drawn = {.struct_size = sizeof drawn}, loaded = drawn;
    CHECK_OK(ts_image_frame(image, &drawn));
    CHECK(drawn.width == SIDE && drawn.format == TS_FORMAT_RGB);
    size_t coloured = 0;
    for (size_t at = 0; at < drawn.length; at += 3) coloured += drawn.pixels[at] != drawn.pixels[at + 2];
    CHECK(coloured > 50);

    ts_image *again;
    CHECK_ERROR(ts_frame_save(&drawn, "no/such.png"), TS_ERROR_OUTPUT, "no/such.png");
    CHECK_OK(ts_frame_save(&drawn, "target/c/overlay.png"));
    CHECK_OK(ts_image_load("target/c/overlay.png", &again));
    CHECK_OK(ts_image_frame(again, &loaded));
    CHECK(loaded.length == drawn.length && !memcmp(loaded.pixels, drawn.pixels, drawn.length));
    ts_image_free(image), ts_image_free(again);
}

int main(void) {
    for (int y = 0; y < 32; y++)
        for (int x = 0; x < 32; x++) screen[40 + y][40 + x] = (uint8_t)(y / 8 * 97 + x / 8 * (x / 8 + y / 8) * 53 + 60);
    ts_frame frame = {sizeof frame, TS_FORMAT_GRAY, screen[0], sizeof screen, SIDE, SIDE, 0, 0};
    ts_frame icon = {sizeof icon, TS_FORMAT_GRAY, &screen[40][40], 32 * SIDE, 32, 32, SIDE, 0};
    ts_image *image;

    ts_template *wanted;
    ts_hits *hits;
    CHECK_OK(ts_template_new(&icon, &wanted));
    CHECK_OK(ts_template_find_all(wanted, &frame, NULL, &hits));
    CHECK_OK(ts_hits_overlay(hits, &frame, &image));
    check_drawn(image);
    CHECK_ERROR(ts_hits_overlay(NULL, &frame, &image), TS_ERROR_ARGUMENT, "hits is null");
    ts_hits_free(hits), ts_template_free(wanted);

    CHECK_OK(ts_diff_overlay(&icon, &frame, &image));
    check_drawn(image);

    ts_board *board;
    ts_cell cells[] = {{TS_CONTENT_PIECE, 0, 1}, {TS_CONTENT_PIECE, 1, 1}};
    CHECK_OK(ts_board_new(&(ts_grid){sizeof(ts_grid), 1, 2, {24, 24}, {48, 48}}, cells, 2, &board));
    CHECK_OK(ts_board_overlay(board, NULL, &frame, &image));
    check_drawn(image);
    ts_board_free(board);
    CHECK_OK(ts_shutdown());
    return 0;
}
