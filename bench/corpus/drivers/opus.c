/* Encodes and decodes argv[1] seconds of a synthetic tune, as speech (SILK) and as music (CELT). */
#include <opus.h>

#include "support.h"

enum {
    RATE = 48000,
    FRAME = RATE / 50,
    CHANNELS = 2,
};

/* A decaying sawtooth in each channel, with a new pitch four times a second, over soft noise. */
static void synthesize(opus_int16 *pcm, int first_sample)
{
    static uint32_t noise = 1;
    for (int i = 0; i < FRAME * CHANNELS; i++) {
        int time = first_sample + i / CHANNELS, note = time / (RATE / 4), age = time % (RATE / 4);
        int period = 90 + (note * 37 + i % CHANNELS * 45) % 240;
        noise = noise * 1664525 + 1013904223;
        pcm[i] = (time % period * 2 - period) * (RATE / 4 - age) / period + (noise >> 24);
    }
}

static void round_trip(const char *name, int application, int bitrate, int frames)
{
    OpusEncoder *encoder = opus_encoder_create(RATE, CHANNELS, application, NULL);
    OpusDecoder *decoder = opus_decoder_create(RATE, CHANNELS, NULL);
    CHECK(encoder && decoder && opus_encoder_ctl(encoder, OPUS_SET_BITRATE(bitrate)) == OPUS_OK);
    uint32_t total = 0, hash = 0;
    for (int frame = 0; frame < frames; frame++) {
        opus_int16 pcm[FRAME * CHANNELS];
        uint8_t packet[1500];
        synthesize(pcm, frame * FRAME);
        int size = opus_encode(encoder, pcm, FRAME, packet, sizeof packet);
        CHECK(size > 0 && opus_decode(decoder, packet, size, pcm, FRAME, 0) == FRAME);
        total += size;
        hash = hash * 31 + fnv1a(pcm, sizeof pcm);
    }
    printf("%s %u %08x\n", name, total, hash);
    opus_encoder_destroy(encoder);
    opus_decoder_destroy(decoder);
}

int main(int argc, char **argv)
{
    CHECK(argc == 2);
    int frames = atoi(argv[1]) * RATE / FRAME;
    round_trip("speech", OPUS_APPLICATION_VOIP, 20000, frames);
    round_trip("music", OPUS_APPLICATION_AUDIO, 128000, frames);
}
