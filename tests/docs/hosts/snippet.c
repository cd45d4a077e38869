/* What the manual's C may take for granted: a game's own values and functions. */
#include "tapsight.h"

extern const uint8_t *pixels;
extern size_t length, stride;
extern uint32_t width, height;
extern double now;
extern ts_frame frame, picture;
extern ts_pack *pack;
extern struct mouse { float x, y; int down; } mouse;

const ts_frame *capture(void);
void fail(const char *cause), finish(int passed, const char *text), drag(ts_point from, ts_point to);
void pointer_move(ts_point at), pointer_down(ts_point at), pointer_up(ts_point at);

void snippet(void) {
    // SNIPPET
}
