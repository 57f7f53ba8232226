package dev.pipeline.cli.serve.state;

/** A request that gets an HTTP status and a message in place of its answer. */
public final class Refusal extends RuntimeException {
    public static final int BAD_REQUEST = 400;
    public static final int FORBIDDEN = 403;
    public static final int NOT_FOUND = 404;
    public static final int WRONG_METHOD = 405;
    public static final int CONFLICT = 409;
    public static final int TOO_LARGE = 413;
    public static final int UNPROCESSABLE = 422;
    public static final int UNAVAILABLE = 503;

    public final int status;

    public Refusal(int status, String message) {
        super(message);
        this.status = status;
    }
}
