package dev.pipeline.pipes.compile;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pipeline.containers.c.CFiles;
import dev.pipeline.containers.c.CFunction;
import dev.pipeline.containers.c.Flavor;
import dev.pipeline.containers.cfg.Cfg;
import dev.pipeline.containers.cfg.Edge;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.model.Symbols;
import dev.pipeline.containers.object.ObjectCode;
import dev.pipeline.engine.Inputs;
import dev.pipeline.engine.Key;
import dev.pipeline.engine.Kind;
import dev.pipeline.engine.Pass;
import dev.pipeline.kinds.Kinds;
import dev.pipeline.pipes.link.Toolchain;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Has the system's compiler make an object of a function's C. It sees no names, so a rename compiles nothing. */
record CCompilation(Kind<CFunction> from, int level) implements Pass<ObjectCode> {
    private static final Pattern VARIABLE = Pattern.compile("\\bcsv_(\\w+)");
    private static final String FLAGS = "-w -fno-builtin -frounding-math -ffp-contract=off -fno-strict-overflow"
            + " -fno-delete-null-pointer-checks -fstack-clash-protection -pipe";
    private static final String READABLE_FLAGS = " -fwrapv -fno-strict-aliasing -fsigned-char";

    private static final String TAIL_CALLS = " -O1 -foptimize-sibling-calls -fno-aggressive-loop-optimizations";
    private static final Pattern NEEDS_BARRIER = Pattern.compile(".*( ([-+*/%&|^]|<<|>>)?= |\\+\\+|--).*;|.*\\{");

    @Override
    public String toolDigest() {
        return Toolchain.digestOfAll();
    }

    @Override
    public ObjectCode run(Key key, Inputs inputs) {
        CFunction code = inputs.read(from, key, CFunction.UNNAMED, "");
        long entry = Addresses.entryOf(key);
        boolean isExact = code.flavor() == Flavor.EXACT;
        // Readable C does not know what was volatile, so an optimiser might drop the reads of a loop that waits.
        // But only an optimiser makes tail calls, without which a chain of them would overflow the stack.
        boolean makesTailCalls = !isExact && level > 0 && jumpsOn(inputs.read(Kinds.CFG, key), code);
        String flags = FLAGS + (isExact ? " -O" + level : READABLE_FLAGS + (makesTailCalls ? TAIL_CALLS : " -O0"));
        SortedMap<String, byte[]> files = new TreeMap<>(Map.of(
                "function.c",
                CFiles.joined(code.flavor(), List.of(makesTailCalls ? withBarriers(code) : code))
                        .getBytes(UTF_8)));
        byte[] object = Toolchain.of(inputs).compile(files, flags.split(" ")).get(0);
        if (!isExact) {
            return new ObjectCode(
                    object,
                    ObjectCode.Passing.NATURAL,
                    List.of(new ObjectCode.Entry(entry, Symbols.function(entry))),
                    List.of());
        }
        return new ObjectCode(
                object,
                ObjectCode.Passing.FROM_C,
                code.adapter().isEmpty() ? List.of() : List.of(new ObjectCode.Entry(entry, Symbols.adapter(entry))),
                VARIABLE.matcher(CFunction.text(code.file()) + CFunction.text(code.adapter()))
                        .results()
                        .map(found -> found.group(1))
                        .distinct()
                        .toList());
    }

    private static boolean jumpsOn(Cfg cfg, CFunction code) {
        return cfg.edges().anyMatch(Edge.TailCall.class::isInstance)
                && code.body().stream()
                        .noneMatch(line ->
                                line.text().contains("va_start") || line.text().contains("TRY("))
                && code.declarations().stream().noneMatch(each -> each.text().contains("RETURNS_TWICE"));
    }

    /** A recovered array may be longer than it is declared, and two globals may be one. So the optimiser must forget what is in memory after each store, and in each block. */
    private static CFunction withBarriers(CFunction code) {
        List<CFunction.Line> body = code.body().stream()
                .map(line -> NEEDS_BARRIER.matcher(line.text()).matches()
                        ? new CFunction.Line(line.text() + " __asm__ volatile(\"\" ::: \"memory\");", line.address())
                        : line)
                .toList();
        return new CFunction(code.flavor(), code.declarations(), body, code.adapter(), code.names(), code.legend());
    }
}
