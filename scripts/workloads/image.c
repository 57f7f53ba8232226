/* Decodes a picture with stb_image, from Debian's libstb-dev. */
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_MAX_DIMENSIONS 128
#include <stb/stb_image.h>

int parse(const unsigned char *data, size_t size) {
    int width, height, channels;
    unsigned char *pixels = stbi_load_from_memory(data, (int)size, &width, &height, &channels, 0);
    stbi_image_free(pixels);
    return pixels != NULL;
}
