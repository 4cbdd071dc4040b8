/* What the planted programs ask of Vulkan or GL. Each function is called within a frame. */
#pragma once

enum {
    RENDERER_IMAGE_SIZE = 2048,
    RENDERER_IMAGE_BYTES = 4 * RENDERER_IMAGE_SIZE * RENDERER_IMAGE_SIZE,
};

void renderer_open(void);
void renderer_close(void);

/* Presents the frame, waits for the GPU to finish it, and begins the next. */
void renderer_next_frame(void);

/* Covers a small target with a shader that runs this many rounds a pixel. */
void renderer_shade(unsigned rounds);

/* Keeps the calling thread inside the driver for about a tenth of a millisecond. */
void renderer_occupy_driver(void);

/* Creates a pipeline that the driver has not seen, and draws with it. */
void renderer_compile(void);

/* These move one image. */
void renderer_upload(void);
void renderer_read_back(void);
