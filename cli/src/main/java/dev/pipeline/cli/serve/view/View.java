package dev.pipeline.cli.serve.view;

import dev.pipeline.cli.serve.state.Notes;
import dev.pipeline.cli.serve.view.GraphLayout.Drawing;
import dev.pipeline.containers.model.Addresses;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One function at one stage.
 *
 * @param language how to highlight the lines: asm, llvm, c, yaml or text
 * @param start the line where the function itself begins
 * @param drawing for a graph, whose boxes hold the lines
 */
public record View(
        String language,
        List<Line> lines,
        int start,
        @Nullable Drawing drawing) {
    /**
     * A line of text.
     *
     * @param address the machine instruction that it comes from
     * @param note what the line refers to, such as a string in the program
     * @param others the instructions that parts of it come from
     */
    public record Line(
            String text,
            @Nullable String address,
            List<Link> links,
            @Nullable String note,
            List<Name> names,
            List<String> others) {
        Line(String text, @Nullable String address, List<Link> links, @Nullable String note) {
            this(text, address, links, note, List.of(), List.of());
        }

        /** With a note at its end that leads to a subject. */
        Line noting(Notes.Note about) {
            int start = text.length() + 2;
            return new Line(
                    text,
                    address,
                    links,
                    about.text(),
                    List.of(new Name(start, start + about.text().length(), about.subject())),
                    others);
        }

        public static Line plain(String text) {
            return new Line(text, null, List.of(), null);
        }

        static Line at(long address, String text) {
            return new Line(text, Addresses.hex(address), List.of(), null);
        }

        int width() {
            return text.length() + (note == null ? 0 : note.length() + 2);
        }
    }

    /**
     * The characters from {@code start} up to {@code end} lead to a function, or to an address in it.
     *
     * @param line where they lead in this view, if it has no line of its own for that address
     */
    record Link(
            int start,
            int end,
            String function,
            @Nullable String address,
            @Nullable Integer line) {
        static Link toFunction(int start, int end, long entry) {
            return new Link(start, end, Addresses.hex(entry), null, null);
        }

        static Link toAddress(int start, int end, long entry, long address) {
            return new Link(start, end, Addresses.hex(entry), Addresses.hex(address), null);
        }
    }

    /** Those characters name something else. They may lie in the note, which follows the text after two spaces. */
    public record Name(int start, int end, String subject) {}

    public static View text(String language, List<Line> lines, int start) {
        return new View(language, lines, start, null);
    }
}
