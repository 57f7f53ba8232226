package dev.pipeline.containers.image;

/** The bytes are not a program that can be read. The message is the cause, and names no file. */
public final class MalformedImage extends RuntimeException {
    public MalformedImage(String cause) {
        super(cause);
    }
}
