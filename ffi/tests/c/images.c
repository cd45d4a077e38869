#include "check.h"

/* A BMP of one red pixel. */
static const uint8_t RED[58] = {'B', 'M', 58, [10] = 54, [14] = 40, [18] = 1, [22] = 1, [26] = 1, [28] = 24, [56] = 255};

int main(void) {
    CHECK(ts_abi_version() == TS_ABI_VERSION);

    ts_image *image;
    CHECK_ERROR(ts_image_load("missing é.png", &image), TS_ERROR_IMAGE, "missing é.png");
    CHECK(image == NULL);
    CHECK_ERROR(ts_image_load(NULL, &image), TS_ERROR_ARGUMENT, "path is null");
    CHECK_ERROR(ts_image_load("\xff", &image), TS_ERROR_ARGUMENT, "UTF-8");
    CHECK_ERROR(ts_image_decode(RED, sizeof RED, NULL), TS_ERROR_ARGUMENT, "out is null");
    CHECK_ERROR(ts_image_decode(RED, 55, &image), TS_ERROR_IMAGE, "cut off");
    CHECK_OK(ts_image_decode(RED, sizeof RED, &image));

    ts_frame frame = {0};
    CHECK_ERROR(ts_image_frame(image, &frame), TS_ERROR_ARGUMENT, "struct_size");

    /* A program built against a later header has a longer struct, whose tail we leave alone. */
    struct {
        ts_frame frame;
        uint64_t later;
    } longer = {{.struct_size = sizeof longer}, 7};
    CHECK_OK(ts_image_frame(image, &longer.frame));
    CHECK(longer.frame.format == TS_FORMAT_RGB && longer.frame.pixels[0] == 255 && longer.later == 7);

    ts_image_free(image);
    ts_image_free(NULL);
    CHECK_OK(ts_shutdown());
    return 0;
}
