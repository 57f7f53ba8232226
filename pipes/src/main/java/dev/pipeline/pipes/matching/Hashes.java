package dev.pipeline.pipes.matching;

/** Hashes that are the same on every machine. */
final class Hashes {
    private static final long ODD = 0x9e3779b97f4a7c15L;

    private Hashes() {}

    static long of(long first, long second) {
        long mixed = (Long.rotateLeft(first * ODD, 29) ^ second) * ODD;
        return mixed ^ (mixed >>> 32);
    }

    static long of(String text) {
        long hash = text.length();
        for (int i = 0; i < text.length(); i++) {
            hash = of(hash, text.charAt(i));
        }
        return hash;
    }
}
