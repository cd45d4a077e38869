/* Recording inside a game, and replaying there. Its frames are small, because Valgrind is slow. */
#include "check.h"

enum { WIDTH = 48, HEIGHT = 32, HEAD = 54 };

static uint8_t pixels[HEIGHT * WIDTH * 3];
static const ts_frame FRAME = {sizeof FRAME, TS_FORMAT_BGR, pixels, sizeof pixels, WIDTH, HEIGHT, WIDTH * 3, 1};

static const char SCRIPT[] = "version: 1\n"
                             "steps:\n"
                             "  - {read: {coins: }}\n"
                             "  - {name: Claim, tap: {name: claim}}\n"
                             "  - {screen: form, type: \"${password}\"}\n"
                             "  - {read: {coins: }, check: coins rose by 500}\n";

static void draw(void) {
    for (size_t at = 0; at < sizeof pixels; at++) pixels[at] = (uint8_t)(at / 3 % WIDTH / 8 % 2 ? 220 : 60);
}

static int file_has(const char *path, const char *words) {
    static char text[1 << 16];
    FILE *file = fopen(path, "rb");
    CHECK(file);
    text[fread(text, 1, sizeof text - 1, file)] = 0;
    fclose(file);
    return !!strstr(text, words);
}

static void records_gestures_and_no_password(void) {
    const char *trace = "target/c/recording/trace.jsonl";
    ts_recording *recording;
    CHECK_OK(ts_recording_start("target/c/recording", 0, &recording));
    CHECK_ERROR(ts_recording_pointer(recording, 1, 1, 1, 0), TS_ERROR_ARGUMENT, "needs a frame");
    CHECK_OK(ts_recording_frame(recording, &FRAME, 1));
    CHECK(ts_recording_wants_frame(recording, 1.01) == TS_DROPPED && ts_recording_frame(recording, &FRAME, 1.01) == TS_DROPPED);
    CHECK_OK(ts_recording_pointer(recording, 10, 12, 1, 2));
    CHECK_OK(ts_recording_pointer(recording, 10, 12, 0, 2.1));
    CHECK_OK(ts_recording_text(recording, "hunter", 3));
    CHECK_OK(ts_recording_key(recording, "shift+q", 3.5, 0.3));
    CHECK_OK(ts_recording_key(recording, "enter", 4, 0));
    CHECK_OK(ts_recording_pointer(recording, 10, 12, 1, 5));
    CHECK_OK(ts_recording_pointer(recording, 40, 12, 1, 5.1));
    CHECK_OK(ts_recording_pointer(recording, 40, 12, 0, 5.4));
    CHECK_OK(ts_recording_finish(recording));
    CHECK_ERROR(ts_recording_text(recording, "late", 6), TS_ERROR_ARGUMENT, "finished");
    ts_recording_free(recording);
    CHECK(file_has(trace, "{\"type\":\"tap\",\"at\":[10.0,12.0]}") && file_has(trace, "\"type\":\"drag\""));
    CHECK(file_has(trace, "\"text\":\"*******\"") && file_has(trace, "4 inputs recorded"));
    CHECK(!file_has(trace, "hunter") && !file_has(trace, "+q"));
}

static ts_script *script(void) {
    /* The frame as a BMP file, whose rows also start at the bottom. */
    static uint8_t picture[HEAD + sizeof pixels] = {
        'B', 'M', [10] = HEAD, [14] = 40, [18] = WIDTH, [22] = HEIGHT, [26] = 1, [28] = 24};
    memcpy(picture + HEAD, pixels, sizeof pixels);
    const ts_file files[] = {{"gift.yaml", (const uint8_t *)SCRIPT, sizeof SCRIPT - 1},
                             {"gift.pictures/form.png", picture, sizeof picture}};
    ts_script *script;
    CHECK_ERROR(ts_script_from_files(files, 1, &script), TS_ERROR_ARGUMENT, "gift.yaml:5");
    CHECK_OK(ts_script_from_files(files, 2, &script));
    return script;
}

/* Replays in a game whose button pays `gift`, and says whether the summary has these words. */
static int replays(ts_script *script, double gift, const char *words) {
    const ts_hints hints = {.struct_size = sizeof hints, .region = {0, 0, WIDTH, 1}};
    const ts_element button = {"claim", "Claim", {8, 6, 26, 12}, 1};
    ts_play_options options = {.struct_size = sizeof options, .hints = &hints, .script = script};
    ts_session *session;
    CHECK_ERROR(ts_session_start(&options, &session), TS_ERROR_ARGUMENT, "TAPSIGHT_VAR_PASSWORD");
    options.variables = "{\"password\": \"hunter2\"}";
    CHECK_OK(ts_session_start(&options, &session));

    ts_value coins = {"coins", NULL, 100};
    ts_request request = {.struct_size = sizeof request};
    int typed = 0;
    for (double now = 0; request.kind != TS_REQUEST_DONE;) {
        ts_supplied supplied = {sizeof supplied, TS_OUTCOME_NONE, &button, 1, &coins, 1, NULL, 0};
        CHECK_OK(ts_session_wait(session, 60));
        CHECK_OK(ts_session_poll(session, now, &request));
        if (request.kind == TS_REQUEST_WAIT) now = request.until;
        if (request.kind == TS_REQUEST_FRAME) CHECK_OK(ts_session_submit(session, &FRAME, now, &supplied));
        if (request.kind == TS_REQUEST_RELEASE && request.at.x == 21 && request.at.y == 12) coins.number += gift;
        if (request.kind == TS_REQUEST_TYPE) typed += !strcmp(request.text, "hunter2");
    }
    CHECK(typed == 1 && request.passed == (gift == 500));
    char *json;
    while (ts_session_next_event(session, &json) == TS_OK) {
        CHECK(!strstr(json, "hunter2"));
        ts_string_free(json);
    }
    CHECK_OK(ts_session_summary_json(session, &json));
    int found = !!strstr(json, words);
    ts_string_free(json);
    ts_session_free(session);
    return found;
}

int main(void) {
    CHECK_OK(ts_set_threads(1));
    draw();
    records_gestures_and_no_password();
    ts_script *gift = script();
    CHECK(replays(gift, 500, "\"values\":{\"coins\":600}"));
    CHECK(replays(gift, 50, "\"stop\":\"check_failed\""));
    ts_script_free(gift);
    CHECK_OK(ts_shutdown());
    return 0;
}
