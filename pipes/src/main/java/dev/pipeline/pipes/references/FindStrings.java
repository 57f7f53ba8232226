package dev.pipeline.pipes.references;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pipeline.containers.image.Image;
import dev.pipeline.containers.model.Range;
import dev.pipeline.containers.references.CrossReferences;
import dev.pipeline.containers.references.Reference;
import dev.pipeline.containers.references.Strings;
import dev.pipeline.engine.Contract;
import dev.pipeline.engine.Key;
import dev.pipeline.engine.Pass;
import dev.pipeline.engine.Pipe;
import dev.pipeline.kinds.Kinds;
import dev.pipeline.pipes.arch.Architectures;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Finds the texts that a zero ends. A long one counts wherever it stands. A short one, or the tail of another, which a
 * linker may have merged with it, counts if something takes its address.
 */
public final class FindStrings extends Pipe<Pipe.NoOptions> {
    private static final int LEAST_UNUSED = 4;

    /** Pointers that lie further apart than this are taken to be in different tables. */
    private static final int WIDEST_ROW = 64;

    public FindStrings() {
        super(
                "find-strings",
                "finds the texts in the program's data, and the functions that use each",
                NoOptions.class,
                Contract.from(Kinds.REFERENCES).reading(Kinds.BINARY).to(Kinds.STRINGS));
    }

    @Override
    public Pass<Strings> configure(Contract contract, NoOptions options) {
        return (key, inputs) -> find(inputs.read(Kinds.BINARY, Key.WHOLE), inputs.read(Kinds.REFERENCES, Key.WHOLE));
    }

    private static Strings find(Image image, CrossReferences references) {
        Map<Long, List<Long>> tableUsers = usersOfPointers(references);
        NavigableMap<Long, Strings.Text> found = new TreeMap<>();
        for (Range range : image.dataSections()) {
            byte[] bytes = image.bytesAt(range.start(), (int) range.size());
            for (int start = 0, end = 0; end < bytes.length; end++) {
                if (bytes[end] == 0) {
                    addTails(
                            new String(bytes, start, end - start, UTF_8),
                            range.start() + end,
                            references,
                            tableUsers,
                            found);
                    start = end + 1;
                }
            }
        }
        if (Architectures.of(image).platform().hasWideStrings()) {
            image.dataSections()
                    .forEach(range -> addWide(
                            image.bytesAt(range.start(), (int) range.size()),
                            range.start(),
                            references,
                            tableUsers,
                            found));
        }
        return new Strings(found);
    }

    /** Each takes the place of the single letters that it seemed to be. */
    private static void addWide(
            byte[] bytes,
            long start,
            CrossReferences references,
            Map<Long, List<Long>> tableUsers,
            NavigableMap<Long, Strings.Text> found) {
        for (int at = 0; at < bytes.length; at += Character.BYTES) {
            // One starts after a zero, or where something refers to it.
            Optional<String> text = at == 0
                            || (bytes[at - 1] == 0 && bytes[at - 2] == 0)
                            || !references.to(start + at, 1).isEmpty()
                    ? Strings.wideAt(bytes, at)
                    : Optional.empty();
            if (text.isPresent()) {
                Strings.Text wide =
                        new Strings.Text(text.get(), true, usersOf(references.to(start + at, 1), tableUsers));
                found.subMap(start + at, start + at + wide.size()).clear();
                found.put(start + at, wide);
                at += Character.BYTES * text.get().length();
            }
        }
    }

    private static List<Long> usersOf(List<Reference> uses, Map<Long, List<Long>> tableUsers) {
        return uses.stream()
                .flatMap(
                        each -> each
                                .function()
                                .map(List::of)
                                .orElseGet(() -> tableUsers.getOrDefault(each.at(), List.of()))
                                .stream())
                .distinct()
                .sorted()
                .toList();
    }

    /** @param end the address of the zero after the run */
    private static void addTails(
            String run,
            long end,
            CrossReferences references,
            Map<Long, List<Long>> tableUsers,
            Map<Long, Strings.Text> found) {
        int first = run.length();
        while (first > 0 && Strings.isPrintable(run.charAt(first - 1))) {
            first--;
        }
        byte[] text = run.substring(first).getBytes(UTF_8);
        long start = end - text.length;
        for (long at = start; at < end; at = references.targetAfter(at).orElse(end)) {
            List<Reference> uses = references.to(at, 1);
            boolean isTaken = uses.stream()
                    .anyMatch(each -> each.kind() == Reference.Kind.ADDRESS || each.kind() == Reference.Kind.POINTER);
            boolean isLong = end - at >= LEAST_UNUSED;
            boolean isAccessed = uses.stream()
                    .anyMatch(each -> each.kind() == Reference.Kind.READ || each.kind() == Reference.Kind.WRITE);
            String tail = new String(text, (int) (at - start), (int) (end - at), UTF_8);
            if (((isLong && at == start) || (isTaken && (isLong || !isAccessed)))
                    && Strings.isPrintable(tail.charAt(0))) {
                found.put(at, new Strings.Text(tail, false, usersOf(uses, tableUsers)));
            }
        }
    }

    /** By the address of each pointer: the functions that refer to the table that it is in. */
    private static Map<Long, List<Long>> usersOfPointers(CrossReferences references) {
        NavigableMap<Long, List<Long>> starts = new TreeMap<>();
        references
                .all()
                .forEach(each -> each.function()
                        .ifPresent(user -> starts.computeIfAbsent(each.target(), unused -> new ArrayList<>())
                                .add(user)));
        Map<Long, List<Long>> users = new HashMap<>();
        long previous = 0;
        for (long at : references.all().stream()
                .filter(each -> each.kind() == Reference.Kind.POINTER)
                .map(Reference::at)
                .sorted()
                .toList()) {
            Map.Entry<Long, List<Long>> start = starts.floorEntry(at);
            boolean isNew = start != null && start.getKey() > previous;
            if (at - (isNew ? start.getKey() : previous) <= WIDEST_ROW) {
                users.put(at, isNew ? start.getValue() : users.getOrDefault(previous, List.of()));
            }
            previous = at;
        }
        return users;
    }
}
