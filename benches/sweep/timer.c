/* The sweep's jobs through the C ABI. sweep.py describes the protocol. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "tapsight.h"

#define IS(name) (!strcmp(job, name))

static void ok(ts_status status) {
    if (status < 0) fprintf(stderr, "%s\n", ts_last_error()), exit(1);
}

static ts_frame load(const char *path) {
    ts_image *image;
    ts_frame frame = {.struct_size = sizeof frame};
    ok(ts_image_load(path, &image)), ok(ts_image_frame(image, &frame));
    return frame;
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

int main(int count, char **words) {
    if (count != 6) return 2;
    ok(ts_set_threads(atoi(words[1])));
    ts_rect rect = {atoi(words[2]), atoi(words[3]), atoi(words[4]), atoi(words[5])}, regions[256];
    ts_frame level = load("board.png"), moved = load("moved.png"), list = load("list.png");
    ts_frame scrolled = load("scrolled.png"), menu = load("menu.png"), button = load("button.png");
    ts_find_options known = {.struct_size = sizeof known, .min_scale = 1, .max_scale = 1};
    ts_template *wanted;
    ts_reader *reader;
    ts_board *board;
    ts_text_reader *text;
    ts_embedder *embedder;
    ts_gallery *gallery;
    ok(ts_template_new(&button, &wanted)), ok(ts_reader_new(NULL, &reader)), ok(ts_board_read(&level, &board));
    ok(ts_text_reader_new(NULL, &text)), ok(ts_embedder_new(0, TS_PRECISION_INT8, &embedder));
    ok(ts_gallery_new(embedder, NULL, &gallery)), ok(ts_gallery_add(gallery, "button", &button));
    ok(ts_gallery_add(gallery, "list", &list)), ok(ts_gallery_add(gallery, "menu", &menu));

    char job[32];
    for (int turn = 0; scanf("%31s", job) == 1; fflush(stdout)) {
        ts_image *image = NULL;
        ts_board *read = NULL;
        ts_hits *hits = NULL;
        ts_fingerprint *print = NULL;
        ts_mark_finder *finder = NULL;
        ts_marks *marks = NULL;
        ts_lines *lines = NULL;
        char *name = NULL;
        const ts_board *tracked;
        ts_swap swaps[128];
        ts_scroll scroll;
        float vector[TS_EMBEDDING_LENGTH];
        size_t total;
        double start = now();
        if (IS("decode")) ok(ts_image_load("board.png", &image));
        else if (IS("board")) ok(ts_board_read(&level, &read)), ok(ts_board_swaps(read, NULL, swaps, 128, &total));
        else if (IS("track")) ok(ts_reader_read(reader, ++turn % 2 ? &moved : &level, &tracked)), ok(ts_board_swaps(tracked, NULL, swaps, 128, &total));
        else if (IS("template")) ok(ts_template_find_all(wanted, &menu, &known, &hits));
        else if (IS("any-scale")) ok(ts_template_find_all(wanted, &menu, NULL, &hits));
        else if (IS("fingerprint")) ok(ts_fingerprint_new(&menu, &print));
        else if (IS("changes")) ok(ts_changed_regions(&level, &moved, regions, 256, &total));
        else if (IS("scroll")) ok(ts_scroll_offset(&list, &scrolled, &scroll));
        else if (IS("marks")) ok(ts_mark_finder_new_with_text(text, &finder)), ok(ts_mark_finder_find(finder, &menu, NULL, 0, NULL, 0, &marks));
        else if (IS("text")) ok(ts_text_read(text, &menu, &rect, 1, NULL, &lines));
        else if (IS("embed")) ok(ts_embedder_embed(embedder, &button, vector));
        else if (IS("identify")) ok(ts_gallery_identify(gallery, &menu, rect, &name, vector));
        else if (IS("overlay")) ok(ts_board_overlay(board, NULL, &level, &image));
        else if (IS("save")) ok(ts_frame_save(&level, "saved.png"));
        else return 2;
        ts_image_free(image), ts_board_free(read), ts_hits_free(hits), ts_fingerprint_free(print);
        ts_marks_free(marks), ts_mark_finder_free(finder), ts_lines_free(lines), ts_string_free(name);
        printf("%.9f\n", now() - start);
    }
    return 0;
}
