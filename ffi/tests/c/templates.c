#include "check.h"

enum { WIDTH = 200, HEIGHT = 100, SIDE = 32 };

static uint8_t screen[HEIGHT][WIDTH][3];

/* Four by four blocks of colour, at a share of their brightness. */
static void draw(int left, int seed, int percent) {
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            for (int channel = 0; channel < 3; channel++) {
                uint32_t block = (uint32_t)(seed + (y / 8 * 4 + x / 8) * 3 + channel);
                screen[30 + y][left + x][channel] = (uint8_t)((block * block * 2654435761u >> 24) * percent / 100);
            }
}

static ts_frame view(int x, int y, uint32_t width, uint32_t height) {
    size_t length = (height - 1) * sizeof screen[0] + width * 3;
    return (ts_frame){sizeof(ts_frame), TS_FORMAT_RGB, screen[y][x], length, width, height, sizeof screen[0], 0};
}

int main(void) {
    draw(10, 100, 100), draw(60, 100, 100), draw(110, 100, 55), draw(160, 900, 100);
    ts_frame frame = view(0, 0, WIDTH, HEIGHT), crops[] = {view(10, 30, SIDE, SIDE), view(160, 30, SIDE, SIDE)};
    ts_template *gem, *coin;
    CHECK_OK(ts_template_new(&crops[0], &gem));
    CHECK_OK(ts_template_new(&crops[1], &coin));

    ts_hits *hits;
    CHECK_OK(ts_template_find_all(gem, &frame, NULL, &hits));
    CHECK(ts_hits_count(hits) == 2);
    ts_hit hit = ts_hits_items(hits)[1];
    CHECK(hit.rect.x == 60 && hit.rect.width == SIDE && hit.score == 1 && hit.scale == 1 && !*hit.name);
    ts_hits_free(hits);

    ts_find_options options = {.struct_size = sizeof options, .min_scale = 1, .max_scale = 1, .region = {100, 0, 55, 90}};
    uint32_t reason;
    CHECK_OK(ts_template_near_miss(gem, &frame, &options, &hit, &reason));
    CHECK(reason == TS_MISS_COLOR && hit.rect.x == 110);
    options.ignore_color = 1;
    CHECK(ts_template_near_miss(gem, &frame, &options, &hit, &reason) == TS_NOT_FOUND);
    options.region.width = 0;
    CHECK_ERROR(ts_template_find_all(gem, &frame, &options, &hits), TS_ERROR_ARGUMENT, "is empty");
    CHECK(hits == NULL && ts_hits_count(hits) == 0);
    CHECK_ERROR(ts_template_find_all(NULL, &frame, NULL, &hits), TS_ERROR_ARGUMENT, "is null");

    ts_template_set *set;
    const char *names[] = {"gem", "coin"};
    const ts_template *templates[] = {gem, coin}, *holed[] = {gem, NULL};
    CHECK_ERROR(ts_template_set_load("no such folder", &set), TS_ERROR_ARGUMENT, "no such folder");
    CHECK_ERROR(ts_template_set_new(names, holed, 2, &set), TS_ERROR_ARGUMENT, "a template is null");
    CHECK_OK(ts_template_set_new(names, templates, 2, &set));
    ts_template_free(gem), ts_template_free(coin);
    CHECK_OK(ts_template_set_find_all(set, &frame, NULL, &hits));

    ts_matcher *matcher;
    CHECK_OK(ts_matcher_new(set, NULL, &matcher));
    ts_template_set_free(set);
    CHECK(ts_hits_count(hits) == 3 && !strcmp(ts_hits_items(hits)[0].name, "coin"));
    ts_hits_free(hits);
    CHECK_OK(ts_matcher_find_all(matcher, &frame, &hits));
    CHECK(ts_hits_count(hits) == 3 && ts_matcher_scale(matcher) == 1);
    ts_hits_free(hits);
    draw(10, 0, 0), draw(160, 0, 0);
    CHECK_OK(ts_matcher_find_any(matcher, &frame, &hits));
    ts_matcher_free(matcher);
    CHECK(ts_hits_count(hits) == 1 && ts_hits_items(hits)->rect.x == 60 && !strcmp(ts_hits_items(hits)->name, "gem"));
    ts_hits_free(hits);
    CHECK_OK(ts_shutdown());
    return 0;
}
