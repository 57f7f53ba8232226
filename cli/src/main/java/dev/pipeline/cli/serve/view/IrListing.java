package dev.pipeline.cli.serve.view;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pipeline.cli.serve.state.Notes;
import dev.pipeline.containers.model.Addresses;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Exported IR with each debug location turned into its line's address, and without the metadata that held them. */
final class IrListing {
    private static final Pattern LOCATION =
            Pattern.compile("!(\\d+) = (?:distinct )?!DILocation\\(line: (\\d+)(?:, column: (\\d+))?");
    private static final Pattern HIDDEN = Pattern.compile("!|target |source_filename|; ModuleID|; Function Attrs");
    private static final Pattern LABEL = Pattern.compile("[\\w.]+:");
    private static final Pattern BLOCK = Pattern.compile("bb\\.(\\p{XDigit}{1,16})(?:\\.[\\w.]*)?");
    private static final Pattern ESCAPE = Pattern.compile("\\\\(\\\\|\\p{XDigit}{2})");

    /** Quoted text is matched whole, so that nothing in a name or a string is taken for syntax. */
    private static final Pattern PART = Pattern.compile("@pipeline\\.image, i64 (?<offset>\\d{1,18})"
            + "|@(?<global>[-\\w.$]+|\"[^\"]*\")|\"[^\"]*\"|%(?<local>[\\w.]+)"
            + "|,? !dbg !(?<location>\\d+)|(?<dropped> !pipeline\\.entry !\\d+| +; preds = .*)");

    private final long entry;
    private final Notes notes;
    private final List<View.Line> lines = new ArrayList<>();
    private int start = -1;

    IrListing(long entry, Notes notes) {
        this.entry = entry;
        this.notes = notes;
    }

    /** The address in a block's name. */
    static Optional<Long> addressOfBlock(String name) {
        Matcher block = BLOCK.matcher(name);
        return block.matches() ? Optional.of(Addresses.parseDigits(block.group(1))) : Optional.empty();
    }

    View of(List<String> modules) {
        modules.forEach(this::add);
        return View.text("llvm", lines, Math.max(0, start));
    }

    private void add(String module) {
        Map<String, Long> addresses = new HashMap<>();
        module.lines().map(LOCATION::matcher).filter(Matcher::lookingAt).forEach(found -> {
            long high = found.group(3) == null ? 0 : Long.parseLong(found.group(3));
            addresses.put(found.group(1), high << Integer.SIZE | Long.parseLong(found.group(2)));
        });
        for (String text : module.lines().toList()) {
            boolean isSpare = text.isEmpty()
                    && (lines.isEmpty() || lines.get(lines.size() - 1).text().isEmpty());
            if (!isSpare && !HIDDEN.matcher(text).lookingAt()) {
                if (start < 0 && text.startsWith("define ") && text.contains(" !pipeline.entry ")) {
                    start = lines.size();
                }
                lines.add(line(text, addresses));
                spreadOverSwitch();
            }
        }
    }

    private View.Line line(String text, Map<String, Long> addresses) {
        StringBuilder shown = new StringBuilder();
        List<View.Link> links = new ArrayList<>();
        long address = 0;
        Optional<Notes.Note> note = Optional.empty();
        int copied = 0;
        for (Matcher part = PART.matcher(text); part.find(); copied = part.end()) {
            int from = shown.append(text, copied, part.start()).length();
            int to = from + part.group().length();
            if (part.group("location") != null) {
                address = addresses.getOrDefault(part.group("location"), 0L);
            } else if (part.group("dropped") == null) {
                shown.append(part.group());
            }
            if (part.group("global") != null) {
                notes.entryOf(unquoted(part.group("global")))
                        .ifPresent(callee -> links.add(View.Link.toFunction(from, to, callee)));
            } else if (part.group("local") != null) {
                addressOfBlock(part.group("local"))
                        .ifPresent(block -> links.add(View.Link.toAddress(from, to, entry, block)));
            } else if (part.group("offset") != null && note.isEmpty()) {
                note = notes.about(Long.parseLong(part.group("offset")));
            }
        }
        String whole = shown.append(text, copied, text.length()).toString();
        if (LABEL.matcher(whole).matches()) {
            address = addressOfBlock(whole.substring(0, whole.length() - 1)).orElse(0L);
        }
        View.Line line = new View.Line(whole, address == 0 ? null : Addresses.hex(address), links, null);
        return note.map(line::noting).orElse(line);
    }

    /** A switch takes a line for each case, and has its location after the last. */
    private void spreadOverSwitch() {
        View.Line last = lines.get(lines.size() - 1);
        boolean isInside = last.text().startsWith("  ]");
        for (int i = lines.size() - 2; isInside && i >= 0; i--) {
            View.Line line = lines.get(i);
            lines.set(
                    i, new View.Line(line.text(), last.address(), line.links(), line.note(), line.names(), List.of()));
            isInside = line.text().startsWith("    ");
        }
    }

    /** LLVM writes each byte of a name that is not plain ASCII as two hex digits. */
    private static String unquoted(String name) {
        if (!name.startsWith("\"")) {
            return name;
        }
        String bytes = ESCAPE.matcher(name.substring(1, name.length() - 1))
                .replaceAll(escape -> Matcher.quoteReplacement(
                        escape.group(1).length() == 1
                                ? "\\"
                                : Character.toString(Integer.parseInt(escape.group(1), 16))));
        return new String(bytes.getBytes(ISO_8859_1), UTF_8);
    }
}
