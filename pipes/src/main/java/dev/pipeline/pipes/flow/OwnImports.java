package dev.pipeline.pipes.flow;

import dev.pipeline.containers.cfg.Block;
import dev.pipeline.containers.cfg.Callee;
import dev.pipeline.containers.cfg.Cfg;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.model.Import;
import dev.pipeline.containers.model.Outline;
import dev.pipeline.containers.model.Range;
import dev.pipeline.containers.model.Signature;
import dev.pipeline.pipes.flow.program.AddressSet;
import dev.pipeline.pipes.flow.program.Program;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Turns some calls of the file's own functions into calls of imports, of which nothing is assumed. Those are the calls that
 * another library may take over, and the calls of {@link NativeFunctions}. This comes after the search, which must know
 * whether such a callee returns.
 */
final class OwnImports {
    final SortedMap<String, Import> imports = new TreeMap<>();

    /** The lifted functions that machine code calls. */
    final Set<Long> calledNatively = new HashSet<>();

    private final Program program;
    private final NativeFunctions natives;
    private final Map<Long, String> nativeNames = new HashMap<>();

    OwnImports(Program program, NavigableMap<Long, Body> bodies, AddressSet pointedTo) {
        this.program = program;
        natives = new NativeFunctions(program, bodies, pointedTo);
        natives.all()
                .keySet()
                .forEach(entry -> nativeNames.put(
                        entry,
                        add(
                                program.symbols.nameAt(entry).orElse(""),
                                Import.NATIVE,
                                List.of(),
                                entry,
                                natives.codeOf(entry, calledNatively))));
        Set<Long> affected = new HashSet<>(nativeNames.keySet());
        affected.addAll(program.linkage.replaceableFunctions());
        for (Body body : bodies.values()) {
            if (Stream.concat(body.called.stream(), body.tailCalled.stream()).anyMatch(affected::contains)) {
                NavigableMap<Long, Block> blocks =
                        new TreeMap<>(body.outline.decode(Cfg.CONTAINER).blocks());
                blocks.replaceAll((start, block) ->
                        block.with(block.exit().map(edge -> edge.calling(callee -> replace(callee, block)))));
                body.outline = Outline.of(Cfg.CONTAINER, new Cfg(body.entry, blocks));
            }
        }
    }

    private Callee replace(Callee callee, Block block) {
        if (!(callee instanceof Callee.Local local)) {
            return callee;
        }
        return program.linkage
                .replaceableSlotOf(program.memory.decode(block.last()))
                .filter(slot -> slot.getValue().value() == local.entry())
                .map(slot -> add(
                        slot.getValue().name(), Import.REPLACEABLE, List.of(slot.getKey()), local.entry(), List.of()))
                .or(() -> Optional.ofNullable(nativeNames.get(local.entry())))
                .<Callee>map(Callee.Imported::new)
                .orElse(callee);
    }

    private String add(String symbol, String suffix, List<Long> slots, long entry, List<Range> code) {
        Optional<Import.Definition> definition =
                Optional.of(new Import.Definition(entry, natives.all().getOrDefault(entry, ""), code));
        Import holder = imports.get(symbol + suffix);
        boolean isFree =
                !symbol.isEmpty() && (holder == null || holder.definition().equals(definition));
        String name = (isFree ? symbol : (symbol.isEmpty() ? "fn" : symbol) + "_" + Addresses.digits(entry)) + suffix;
        imports.putIfAbsent(name, new Import(name, slots, false, false, Signature.UNKNOWN, definition));
        return name;
    }
}
