package dev.pipeline.pipes.link;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.pipeline.containers.cfg.Cfg;
import dev.pipeline.containers.elf.DynamicEntry;
import dev.pipeline.containers.elf.ElfFile;
import dev.pipeline.containers.image.Relocation;
import dev.pipeline.containers.image.Segment;
import dev.pipeline.containers.image.Symbol;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.model.Model;
import dev.pipeline.containers.object.ObjectCode;
import dev.pipeline.engine.BadInput;
import dev.pipeline.engine.Key;
import dev.pipeline.pipes.arch.Linkable;
import dev.pipeline.pipes.library.LibraryFunction;
import dev.pipeline.pipes.library.LibraryTable;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The programs that would be built wrong. Most show in the file's tables, before anything is lifted. */
final class Refusals {
    private static final long TEXT_RELOCATIONS = 22;
    private static final long TEXT_RELOCATIONS_FLAG = 4;
    /** Added code lies above the original, and must reach all of it with 32-bit offsets. */
    private static final long MAX_SPAN = 3L << 29;

    private static final Map<LibraryFunction.Trait, String> OBJECTIONS = new EnumMap<>(Map.of(
            LibraryFunction.Trait.PROFILES, "it is built for profiling, which reads its frames",
            LibraryFunction.Trait.COLLECTS_GARBAGE,
                    "its garbage collector would miss the pointers that lifted code holds"));

    private static final String GO_BUILD_INFO = "\377 Go buildinf:\b";

    private Refusals() {}

    static void check(ElfFile program, Linkable platform) {
        checkForm(program, platform);
        List<String> imports = program.dynamicSymbols().stream()
                .filter(symbol -> !symbol.isDefined())
                .map(Symbol::name)
                .toList();
        for (String name : imports) {
            OBJECTIONS.forEach((trait, cause) -> {
                if (LibraryTable.named(name).has(trait)) {
                    throw refusal(cause + " (it imports " + name + ")");
                }
            });
        }
    }

    /** What shows only in the lifted code. A pointer counts by the value that it starts with. */
    static void checkCode(ElfFile program, Linkable.Glue glue, Map<Key, References> references, Linkable platform) {
        if (glue.passing() == ObjectCode.Passing.NATURAL && glue.form() == Linkable.Form.STATIC_PROGRAM) {
            throw new BadInput(
                    "link",
                    "the program cannot be recompiled from ReadableC: it is statically linked, and parts of a C library keep to no prototype",
                    "compile it from DecompiledC or from IR");
        }
        if (glue.passing().compareTo(ObjectCode.Passing.FROM_C) >= 0
                && platform.callsDescriptorsPlainly()
                && program.relocations().stream().map(program::fillOf).anyMatch(Relocation.Fill.DESCRIPTOR::equals)) {
            throw new BadInput(
                    "link",
                    "the program cannot be recompiled from C: it reaches thread-local data through descriptors",
                    "compile it from IR, as the default pipeline does");
        }
        if (glue.passing() == ObjectCode.Passing.PROGRAM_COUNTER
                && !glue.handlers().isEmpty()) {
            throw new BadInput(
                    "link",
                    "the program cannot be recompiled from Root: it has exception handlers, and Root has no frames to unwind",
                    "compile it from Isolated or a later stage");
        }
        Map<Long, Long> relocated = new HashMap<>();
        program.relocations()
                .forEach(each -> relocated.put(
                        each.address(), program.fillOf(each) == Relocation.Fill.ADDRESS ? each.addend() : 0));
        Set<Long> erased = Set.copyOf(glue.thunks());
        references.forEach((key, found) -> Stream.concat(
                        found.read().stream(),
                        found.readThrough().stream()
                                .map(pointer -> relocated.computeIfAbsent(
                                        pointer,
                                        unused -> program.isPositionIndependent()
                                                ? 0
                                                : Bytes.view(Arrays.copyOf(
                                                                program.bytesAt(pointer, Long.BYTES), Long.BYTES))
                                                        .getLong())))
                .filter(erased::contains)
                .findFirst()
                .ifPresent(entry -> {
                    throw refusal("it reads its own code (the function at " + Addresses.hex(Addresses.entryOf(key))
                            + " accesses the bytes of the one at " + Addresses.hex(entry) + ")");
                }));
    }

    /** Until registers are promoted, every value of the program lies where the original had it. */
    static void checkCollector(
            List<Cfg> functions, Map<Key, References> references, Model model, ObjectCode.Passing passing) {
        if (passing.usesPrototypes()) {
            RegisterSpill.findCollector(
                            functions,
                            entry -> requireNonNull(references.get(Addresses.key(entry)))
                                    .spill(),
                            model)
                    .ifPresent(entry -> {
                        throw new BadInput(
                                "link",
                                "the program cannot be recompiled from this stage: the function at "
                                        + Addresses.hex(entry)
                                        + " puts its callers' registers on the stack, as a garbage collector does to look for pointers there",
                                "add --set compile.from=Isolated, which keeps all values on that stack");
                    });
        }
    }

    /** Only the objects of other passes need a library or a relocation, and they are built for glibc. */
    static void checkAddition(ElfFile program, ElfFile addition) {
        boolean isStatic = !program.isLibrary() && program.interpreter().isEmpty();
        boolean usesMusl =
                program.needed().stream().anyMatch(name -> name.equals("libc.so") || name.startsWith("libc.musl"));
        if (((isStatic || usesMusl) && !addition.needed().isEmpty())
                || (isStatic && !addition.relocations().isEmpty())) {
            throw new BadInput(
                    "link",
                    "instrumented code, harnesses and the new imports of a patch need glibc's dynamic linker, and this program "
                            + (isStatic ? "is statically linked" : "uses musl"),
                    "recompile it without them");
        }
    }

    static BadInput refusal(String cause) {
        return new BadInput(
                "link",
                "the program cannot be recompiled: " + cause,
                "its IR can still be made, as with --target CSVsPromoted");
    }

    private static void checkForm(ElfFile program, Linkable platform) {
        if (program.dynamicStrings(DynamicEntry.SONAME).stream()
                .anyMatch(name -> platform.interpreter().endsWith("/" + name))) {
            throw refusal("it is the dynamic linker");
        }
        if (program.segments().stream()
                .filter(Segment::isWritable)
                .anyMatch(segment -> new String(
                                program.bytesAt(segment.address(), (int) segment.fileSize()), ISO_8859_1)
                        .contains(GO_BUILD_INFO))) {
            throw refusal("it is written in Go, whose runtime moves stacks and scans them for pointers");
        }
        if (program.dynamicValue(TEXT_RELOCATIONS).isPresent()
                || (program.dynamicValue(DynamicEntry.FLAGS).orElse(0) & TEXT_RELOCATIONS_FLAG) != 0) {
            throw refusal("the dynamic linker changes its code (it has text relocations)");
        }
        if (Output.baseAbove(program, platform) > MAX_SPAN) {
            throw refusal("its segments end above 1.5 GiB");
        }
    }
}
