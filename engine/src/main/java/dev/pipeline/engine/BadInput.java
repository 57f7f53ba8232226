package dev.pipeline.engine;

/** A fault in the user's command, pipeline, model or program. It ends the whole run, wherever it is thrown. */
public final class BadInput extends RuntimeException {
    private final String cause;
    private final String fix;

    /**
     * @param place a file, with its line where there is one, or a command-line option
     * @param fix what the user can do about it
     */
    public BadInput(String place, String cause, String fix) {
        super(place + ": " + cause + "\n  " + fix);
        this.cause = cause;
        this.fix = fix;
    }

    /** The same fault, blamed on another place. */
    public BadInput at(String place) {
        return new BadInput(place, cause, fix);
    }
}
