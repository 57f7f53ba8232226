package dev.pipeline.cli.diff;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import com.github.difflib.patch.DeltaType;
import dev.pipeline.cli.terminal.Terminal;
import dev.pipeline.containers.c.CFunction;
import dev.pipeline.containers.c.Marks;
import dev.pipeline.containers.matching.Matches;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.types.Struct;
import dev.pipeline.pipes.c.program.Identifiers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A unified diff of a function's C, in the old build's names. Most names are made of an address or a count, and change with any edit.
 * So the lines are first compared without them, and each new name takes the old one that stands in its place most often.
 */
record CDiff(Comparison comparison, Matches.Pair pair) {
    private static final int CONTEXT = 3;
    private static final Pattern CALL_SITE = Pattern.compile("(?<=\\b(?:TRY|AT)\\()0x\\p{XDigit}+");

    /** A line as the text around its names, which has one piece more, and those names. */
    private record Line(List<String> pieces, List<Name> names) {
        String with(Function<Name, String> spelling) {
            return IntStream.range(0, pieces.size())
                    .mapToObj(i -> pieces.get(i) + (i < names.size() ? spelling.apply(names.get(i)) : ""))
                    .collect(Collectors.joining());
        }
    }

    private record Name(Marks.Sort sort, String text) {}

    String of(CFunction older, CFunction newer) {
        Map<Long, String> functions = new HashMap<>();
        Map<Long, Long> origins = new HashMap<>();
        comparison.matches().pairs().values().forEach(each -> origins.put(each.newer(), each.older()));
        newer.names()
                .forEach((entry, name) -> functions.put(
                        entry,
                        Optional.ofNullable(origins.get(entry))
                                .map(origin -> older.names()
                                        .getOrDefault(
                                                origin,
                                                Identifiers.plain(
                                                        comparison.older().nameOf(origin))))
                                .orElse(name.startsWith("fn_") ? "new_" + name : name)));
        Map<Long, Long> data = new HashMap<>();
        comparison.matches().data().forEach((before, after) -> data.put(after, before));
        List<Line> from = linesOf(
                older,
                older.names(),
                address -> Optional.of(address).filter(comparison.matches().data()::containsKey));
        List<Line> to = linesOf(newer, functions, address -> Optional.ofNullable(data.get(address)));
        Map<Name, String> renamed = renaming(from, to);
        List<String> before = from.stream().map(line -> line.with(Name::text)).toList();
        List<String> after = to.stream()
                .map(line -> line.with(name -> renamed.getOrDefault(name, name.text)))
                .toList();
        String oldTitle = comparison.older().describe(pair.older());
        String newTitle = comparison.newer().describe(pair.newer());
        List<String> lines = before.equals(after)
                ? List.of("same C, other machine code: " + oldTitle + " is " + newTitle)
                : UnifiedDiffUtils.generateUnifiedDiff(
                        oldTitle, newTitle, before, DiffUtils.diff(before, after), CONTEXT);
        return lines.stream()
                .map(line -> Terminal.printable(line).replace('\n', '?') + "\n")
                .collect(Collectors.joining());
    }

    /** @param oldAddress gives that of a global which is matched, and so needs no vote */
    private static List<Line> linesOf(
            CFunction code, Map<Long, String> functions, Function<Long, Optional<Long>> oldAddress) {
        List<Line> lines = new ArrayList<>();
        for (CFunction.Line marked : code.body()) {
            Marks.Shown line = Marks.show(marked.text(), functions);
            List<String> pieces = new ArrayList<>();
            List<Name> names = new ArrayList<>();
            StringBuilder piece = new StringBuilder();
            int done = 0;
            for (Marks.Token token : line.tokens()) {
                String text = line.text().substring(token.start(), token.end());
                piece.append(line.text(), done, token.start());
                done = token.end();
                Optional<Long> known = token.sort() == Marks.Sort.DATA && text.endsWith("_" + token.id())
                        ? oldAddress.apply(Addresses.parseDigits(token.id()))
                        : Optional.empty();
                if (known.isPresent() || !isGenerated(token, text)) {
                    piece.append(known.map(address ->
                                    text.substring(0, text.length() - token.id().length()) + Addresses.digits(address))
                            .orElse(text));
                } else {
                    pieces.add(piece.toString());
                    piece.setLength(0);
                    names.add(new Name(token.sort() == Marks.Sort.GOTO ? Marks.Sort.LABEL : token.sort(), text));
                }
            }
            pieces.add(piece + line.text().substring(done));
            lines.add(new Line(
                    pieces.stream()
                            .map(each -> CALL_SITE.matcher(each).replaceAll("SITE"))
                            .toList(),
                    names));
        }
        return lines;
    }

    private static boolean isGenerated(Marks.Token token, String text) {
        return switch (token.sort()) {
            case VARIABLE, GOTO, LABEL -> true;
            case DATA -> text.endsWith("_" + token.id());
            case TYPE -> Struct.isNamedByPlace(text);
            default -> false;
        };
    }

    /** One for one. A name that is left over keeps its own, unless the old code uses that. */
    private static Map<Name, String> renaming(List<Line> from, List<Line> to) {
        Map<List<Name>, Integer> votes = new LinkedHashMap<>();
        Function<List<Line>, List<String>> bare = lines ->
                lines.stream().map(line -> line.with(name -> "").strip()).toList();
        DiffUtils.diff(bare.apply(from), bare.apply(to), true).getDeltas().stream()
                .filter(delta -> delta.getSource().size() == delta.getTarget().size())
                .forEach(delta -> IntStream.range(0, delta.getSource().size()).forEach(i -> {
                    List<Name> before = from.get(delta.getSource().getPosition() + i).names;
                    List<Name> after = to.get(delta.getTarget().getPosition() + i).names;
                    IntStream.range(0, Math.min(before.size(), after.size()))
                            .filter(j -> before.get(j).sort == after.get(j).sort)
                            .forEach(j -> votes.merge(
                                    List.of(after.get(j), before.get(j)),
                                    delta.getType() == DeltaType.EQUAL ? 2 : 1,
                                    Integer::sum));
                }));
        Map<Name, String> renamed = new HashMap<>();
        Set<String> given = new HashSet<>();
        votes.entrySet().stream()
                .sorted(Map.Entry.<List<Name>, Integer>comparingByValue().reversed())
                .map(Map.Entry::getKey)
                .forEach(both -> {
                    if (!renamed.containsKey(both.get(0)) && given.add(both.get(1).text)) {
                        renamed.put(both.get(0), both.get(1).text);
                    }
                });
        from.forEach(line -> line.names.forEach(name -> given.add(name.text)));
        to.forEach(line -> line.names.forEach(
                name -> renamed.putIfAbsent(name, given.contains(name.text) ? name.text + "_new" : name.text)));
        return renamed;
    }
}
