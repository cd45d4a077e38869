#include "check.h"

enum { WIDTH = 240, HEIGHT = 160, SCROLL = 31 };

/* A page of random blocks. A frame is a window onto it. */
static uint8_t page[3 * HEIGHT][WIDTH];
static uint8_t dark[HEIGHT][WIDTH];

static ts_frame view(const uint8_t *pixels) {
    return (ts_frame){sizeof(ts_frame), TS_FORMAT_GRAY, pixels, sizeof dark, WIDTH, HEIGHT, 0, 0};
}

static void fingerprints(const ts_frame *top, const ts_frame *other) {
    ts_fingerprint *a, *b, *opened;
    char *text;
    CHECK_OK(ts_fingerprint_new(top, &a));
    CHECK_OK(ts_fingerprint_new(other, &b));
    CHECK_OK(ts_fingerprint_to_text(a, &text));
    CHECK_OK(ts_fingerprint_from_text(text, &opened));

    ts_comparison verdict = {.struct_size = sizeof verdict};
    CHECK_OK(ts_fingerprint_compare(a, opened, &verdict));
    CHECK(verdict.same && verdict.distance == 0 && verdict.reason == TS_REASON_NONE);
    CHECK_OK(ts_fingerprint_compare(a, b, &verdict));
    CHECK(!verdict.same && verdict.distance > 0.5f && verdict.reason != TS_REASON_NONE);
    CHECK_ERROR(ts_fingerprint_compare(a, NULL, &verdict), TS_ERROR_ARGUMENT, "b is null");
    ts_fingerprint_free(opened);

    text[40] = 0;
    CHECK_ERROR(ts_fingerprint_from_text(text, &opened), TS_ERROR_ARGUMENT, "cut off");
    ts_string_free(text);
    ts_fingerprint_free(a);
    ts_fingerprint_free(b);
}

static void differences(const ts_frame *top, const ts_frame *lower, const ts_frame *black) {
    ts_rect region;
    size_t total;
    CHECK_OK(ts_changed_regions(top, top, NULL, 0, &total));
    CHECK(total == 0);
    CHECK_OK(ts_changed_regions(top, black, &region, 1, &total));
    CHECK(total == 1 && region.width == WIDTH && region.height == HEIGHT);

    ts_scroll scroll;
    CHECK_OK(ts_scroll_offset(top, lower, &scroll));
    CHECK(scroll.dx == 0 && scroll.dy == -SCROLL);
    CHECK(ts_scroll_offset(top, black, &scroll) == TS_NOT_FOUND);

    uint32_t is_black;
    CHECK(ts_is_black(black, &is_black) == TS_OK && is_black);
    CHECK(ts_is_black(top, &is_black) == TS_OK && !is_black);

    char *json;
    CHECK_OK(ts_diff_json(top, black, &json));
    CHECK(strstr(json, "\"same\":false") && strstr(json, "\"black\":true"));
    ts_string_free(json);
}

static void watching(const ts_frame *top, const ts_frame *lower) {
    ts_watcher *watcher;
    ts_patience patience = {.struct_size = sizeof patience, .quiet = -1};
    CHECK_ERROR(ts_watcher_new(&patience, &watcher), TS_ERROR_ARGUMENT, "quiet is -1");
    patience = (ts_patience){.struct_size = sizeof patience, .frozen = 5};
    CHECK_OK(ts_watcher_new(&patience, &watcher));

    ts_screen_state state = {.struct_size = sizeof state};
    CHECK(ts_watcher_feed(watcher, top, 0, &state) == TS_OK && !state.settled);
    CHECK(ts_watcher_feed(watcher, top, 1, &state) == TS_OK && state.settled);
    CHECK_OK(ts_watcher_acted(watcher, 1));
    CHECK(ts_watcher_feed(watcher, top, 6, &state) == TS_OK && state.frozen && state.still_for == 6);
    for (int second = 7; second < 12; second++) {
        CHECK_OK(ts_watcher_feed(watcher, second % 2 ? lower : top, second, &state));
    }
    size_t total;
    CHECK(ts_watcher_restless(watcher, NULL, 0, &total) == TS_OK && total == 1 && !state.frozen);
    ts_watcher_free(watcher);
}

int main(void) {
    for (uint32_t y = 0; y < 3 * HEIGHT; y++) {
        for (uint32_t x = 0; x < WIDTH; x++) {
            uint32_t block = (y / 5 * 1000 + x / 5) * 2654435761u;
            page[y][x] = (block ^ block >> 15) * 2246822519u >> 24;
        }
    }
    ts_frame top = view(page[0]), lower = view(page[SCROLL]), other = view(page[2 * HEIGHT]), black = view(dark[0]);
    fingerprints(&top, &other);
    differences(&top, &lower, &black);
    watching(&top, &lower);
    CHECK_OK(ts_shutdown());
    return 0;
}
