/* Calls the C ABI with arbitrary arguments: null pointers, odd sizes, strides, boxes, numbers and texts.
 * It keeps the header's one rule, that a pointer is null or as long as it is said to be. No call may fail inside. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tapsight.h"

static const uint8_t *input;
static size_t left;
/* What one input has allocated. Each block is exactly as long as asked, so that a read past it is seen. */
static void *blocks[1024];
static size_t block_count;

static uint8_t byte(void) { return left ? (left--, *input++) : 0; }

static void *block(size_t size) { return blocks[block_count++] = calloc(1, size); }

/* Mostly small, sometimes anything. */
static uint32_t number(void) {
    uint32_t value = byte();
    if (value < 240) return value % 80;
    if (value > 250) return UINT32_MAX - (255 - value);
    for (int at = 0; at < 4; at++) value = value << 8 | byte();
    return value;
}

static float real(void) {
    uint32_t bits = number();
    float value = (float)bits / 8;
    if (bits >= 80) memcpy(&value, &bits, sizeof value);
    return value;
}

static ts_rect rect(void) { return (ts_rect){number(), number(), number(), number()}; }

static const char *text(void) {
    size_t length = byte();
    if (!length) return NULL;
    char *letters = block(length);
    for (size_t at = 0; at + 1 < length; at++) letters[at] = (char)byte();
    return letters;
}

/* A copy as a program built against another header would pass it: null, shorter, longer or right. */
static void *sized(const void *value, size_t size) {
    uint8_t how = byte();
    if (how == 255) return NULL;
    uint32_t told = how < 240 ? (uint32_t)size : byte();
    uint32_t *copy = block(told < 4 ? 4 : told);
    memcpy(copy, value, told < size ? told : size);
    *copy = told;
    return copy;
}
#define SIZED(type, ...) ((type *)sized(&(type){__VA_ARGS__}, sizeof(type)))
#define OUT(type) SIZED(type, 0)

static const ts_frame *frame(void) {
    uint32_t width = number(), height = number(), format = 1 + byte() % 6, stride = byte() < 200 ? 0 : number();
    size_t length = byte() < 230 ? (size_t)(width % 80) * (height % 80) * 4 : number() % 30000;
    uint8_t *pixels = block(length), step = byte(), run = byte() | 1;
    for (size_t at = 0; at < length; at++) pixels[at] = (uint8_t)(at / run * step);
    return SIZED(ts_frame, 0, format, byte() == 255 ? NULL : pixels, length, width, height, stride, byte() % 3);
}

static void check(ts_status status) {
    if (status != TS_ERROR_INTERNAL) return;
    fprintf(stderr, "%s\n", ts_last_error());
    abort();
}

static ts_board *board(void) {
    ts_board *made = NULL;
    if (byte() % 2) return check(ts_board_parse(text(), &made)), made;
    uint32_t rows = number(), cols = number();
    size_t count = (size_t)(rows % 24) * (cols % 24);
    ts_cell *cells = block(count * sizeof *cells);
    for (size_t at = 0; at < count; at++) cells[at] = (ts_cell){1, (int32_t)(at * at % 3), 1};
    for (int odd = byte() % 8; count && odd; odd--) cells[number() % count] = (ts_cell){byte() % 7, (int32_t)number(), real()};
    check(ts_board_new(SIZED(ts_grid, 0, rows, cols, {real(), real()}, {real(), real()}), cells, count, &made));
    return made;
}

static void boards(void) {
    ts_board *made = board();
    ts_goal goals[] = {{(int32_t)number(), number()}, {(int32_t)number(), number()}};
    const ts_rules *rules = SIZED(ts_rules, 0, number(), byte() == 255 ? NULL : goals, byte() % 3);
    size_t room = byte() % 4, total;
    ts_image *image = NULL;
    char *json = NULL;
    ts_cell cell;
    check(ts_board_swaps(made, rules, block(room * sizeof(ts_swap)), room, &total));
    check(ts_board_cell(made, number(), number(), &cell));
    check(ts_board_grid(made, OUT(ts_grid)));
    check(ts_board_json(made, rules, &json));
    check(ts_board_overlay(made, rules, frame(), &image));
    if (byte() > 250) check(ts_board_check(made, frame(), block(room * sizeof(ts_disagreement)), room, &total));
    ts_string_free(json), ts_image_free(image), ts_board_free(made);
}

static void readers(void) {
    ts_example example = {text(), frame()};
    ts_reader *reader = NULL;
    const ts_board *read;
    check(ts_reader_new(SIZED(ts_hints, 0, rect(), number(), number(), &example, byte() % 2), &reader));
    check(ts_reader_read(reader, frame(), &read));
    check(ts_reader_refused(reader, (ts_place){number(), number()}, (ts_place){number(), number()}));
    check(ts_reader_get_state(reader, OUT(ts_reader_state)));
    ts_reader_free(reader);
}

static void templates(void) {
    ts_template *wanted = NULL;
    ts_template_set *set = NULL;
    ts_matcher *matcher = NULL;
    ts_hits *hits = NULL, *tracked = NULL;
    ts_image *image = NULL;
    ts_hit near;
    uint32_t reason;
    check(ts_template_new(frame(), &wanted));
    const ts_find_options *options = SIZED(ts_find_options, 0, real(), real(), real(), rect(), number());
    const ts_frame *screen = frame();
    const char *names[] = {text(), text()};
    const ts_template *both[] = {wanted, wanted};
    check(ts_template_find_all(wanted, screen, options, &hits));
    check(ts_template_near_miss(wanted, screen, options, &near, &reason));
    check(ts_hits_overlay(hits, frame(), &image));
    check(ts_template_set_new(names, both, byte() % 3, &set));
    check(ts_matcher_new(set, options, &matcher));
    check(ts_matcher_find_all(matcher, screen, &tracked));
    ts_hits_free(tracked);
    check(ts_matcher_find_any(matcher, frame(), &tracked));
    ts_hits_free(tracked), ts_hits_free(hits), ts_image_free(image);
    ts_matcher_free(matcher), ts_template_set_free(set), ts_template_free(wanted);
}

static void screens(void) {
    const ts_frame *a = frame(), *b = frame();
    ts_fingerprint *prints[2] = {NULL, NULL};
    ts_watcher *watcher = NULL;
    size_t room = byte() % 3, total;
    ts_scroll scroll;
    uint32_t black;
    check(ts_changed_regions(a, b, block(room * sizeof(ts_rect)), room, &total));
    check(ts_scroll_offset(a, b, &scroll));
    check(ts_is_black(a, &black));
    check(ts_fingerprint_new(a, &prints[0]));
    check(byte() % 2 ? ts_fingerprint_new(b, &prints[1]) : ts_fingerprint_from_text(text(), &prints[1]));
    check(ts_fingerprint_compare(prints[0], prints[1], OUT(ts_comparison)));
    check(ts_watcher_new(SIZED(ts_patience, 0, real(), real(), real()), &watcher));
    check(ts_watcher_feed(watcher, a, real(), OUT(ts_screen_state)));
    check(ts_watcher_acted(watcher, real()));
    check(ts_watcher_feed(watcher, b, real(), OUT(ts_screen_state)));
    ts_watcher_free(watcher), ts_fingerprint_free(prints[0]), ts_fingerprint_free(prints[1]);
}

static void marks(void) {
    ts_element element = {text(), text(), rect(), number()};
    ts_named_rect hit = {text(), rect()};
    ts_mark_finder *finder = NULL;
    ts_marks *found = NULL;
    ts_image *image = NULL;
    check(ts_mark_finder_new(&finder));
    check(ts_mark_finder_find(finder, frame(), &element, byte() % 2, &hit, byte() % 2, &found));
    check(ts_marks_overlay(found, frame(), &image));
    ts_image_free(image), ts_marks_free(found), ts_mark_finder_free(finder);
}

static void sessions(void) {
    ts_session *session = NULL;
    ts_board *told = board();
    ts_element element = {text(), text(), rect(), number()};
    ts_value value = {text(), text(), real()};
    const ts_frame *screen = frame();
    const ts_supplied *supplied = SIZED(ts_supplied, 0, byte() % 4, &element, byte() % 2, &value, byte() % 2, told, byte() % 2);
    check(ts_session_start(SIZED(ts_play_options, .host_chooses = byte() % 2, .goal = text(), .json = text()), &session));
    for (int turn = byte() % 8; turn; turn--) {
        check(ts_session_wait(session, 10));
        check(ts_session_poll(session, real(), OUT(ts_request)));
        check(ts_session_submit(session, screen, real(), supplied));
        check(ts_session_choose(session, &(ts_pick){number(), number(), number(), text()}));
    }
    check(ts_session_log_error(session, text()));
    check(ts_session_refuse(session, text()));
    ts_session_free(session), ts_board_free(told);
}

static void files(void) {
    ts_image *image = NULL;
    ts_pack *pack = NULL;
    const char *contents = text();
    ts_file file = {text(), (const uint8_t *)contents, contents ? strlen(contents) : number()};
    check(ts_pack_from_files(&file, byte() % 2, &pack));
    check(ts_image_decode(file.bytes, file.length, &image));
    check(ts_image_frame(image, OUT(ts_frame)));
    ts_image_free(image), ts_pack_free(pack);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    /* The networks take a hundred times as long as the rest, so they get few turns. */
    void (*quick[])(void) = {boards, templates, screens, files}, (*slow[])(void) = {readers, marks, sessions};
    input = data, left = size;
    check(ts_set_threads(1));
    uint8_t which = byte();
    which < 253 ? quick[which % 4]() : slow[which - 253]();
    while (block_count) free(blocks[--block_count]);
    return 0;
}
