package dev.pipeline.pipes.patch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.model.PatchSource;
import dev.pipeline.containers.model.UserModel;
import dev.pipeline.containers.modelfile.CSnippets;
import dev.pipeline.containers.object.ObjectSymbols;
import dev.pipeline.containers.object.Patch;
import dev.pipeline.engine.Contract;
import dev.pipeline.engine.Inputs;
import dev.pipeline.engine.Key;
import dev.pipeline.engine.Pass;
import dev.pipeline.engine.Pipe;
import dev.pipeline.engine.Step;
import dev.pipeline.engine.TargetFailure;
import dev.pipeline.engine.bytes.Codec;
import dev.pipeline.kinds.Kinds;
import dev.pipeline.pipes.c.syntax.Printer;
import dev.pipeline.pipes.link.Toolchain;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** Compiles the file that the model gives a function as its {@code source}, against what the program declares now. */
public final class CompilePatches extends Pipe<Pipe.NoOptions> {
    /** Readable C does not know what is volatile, or how far its tables reach, so it is not optimised. */
    private static final String FLAGS =
            "-c -O0 -g1 -fPIC -D_GNU_SOURCE -fwrapv -fno-strict-aliasing -fsigned-char -fno-builtin -ffp-contract=off"
                    + " -fno-stack-protector -fasynchronous-unwind-tables -Werror=implicit-function-declaration"
                    + " -Werror=int-conversion -I. -include program.h -o patch.o patch.c";

    /** It reads much, and mostly comes out the same, which spares the compiler. */
    private static final Step<PatchHeader.Text> HEADER = new Step<>(
            "header",
            Codec.of(PatchHeader.Text.class),
            (key, inputs) -> new PatchHeader(Addresses.entryOf(key), sourceOf(key, inputs), inputs).text());

    public CompilePatches() {
        super(
                "compile-patches",
                "compiles the user's C for each function that the model replaces",
                NoOptions.class,
                Contract.from(Kinds.READABLE_C)
                        .reading(Kinds.BINARY, Kinds.USER_MODEL, Kinds.MODEL, Kinds.REFERENCES, Kinds.TYPES)
                        .to(Kinds.PATCH));
    }

    @Override
    public Pass<Patch> configure(Contract contract, NoOptions options) {
        return new Pass<>() {
            @Override
            public Patch run(Key key, Inputs inputs) {
                return compile(
                        Addresses.entryOf(key), sourceOf(key, inputs), inputs.read(HEADER, key), Toolchain.of(inputs));
            }

            @Override
            public Optional<List<Key>> keys(Inputs inputs) {
                return Optional.of(inputs.read(Kinds.MODEL, Key.WHOLE).patches().keySet().stream()
                        .map(Addresses::key)
                        .toList());
            }

            @Override
            public List<Step<?>> steps() {
                return List.of(HEADER);
            }

            @Override
            public String toolDigest() {
                return Toolchain.digestOfAll();
            }
        };
    }

    private static PatchSource sourceOf(Key key, Inputs inputs) {
        return inputs.read(Kinds.USER_MODEL, Key.WHOLE, UserModel.PATCH, key.text())
                .orElseThrow();
    }

    /** A string that the function had keeps its address, since other code may compare a pointer with that. */
    private static String bound(String literal, PatchHeader.Text header) {
        return Optional.ofNullable(header.strings().get(literal))
                .map(address -> "ORIGINAL(" + literal + ", " + Addresses.hex(address) + ")")
                .orElse(literal);
    }

    private static Patch compile(long entry, PatchSource source, PatchHeader.Text header, Toolchain toolchain) {
        String named = "#line 1 " + Printer.quoted(source.name().getBytes(UTF_8)) + "\n"
                + CSnippets.withLiterals(source.text(), literal -> bound(literal, header));
        Map<String, byte[]> files = Map.of(
                "patch.c",
                named.getBytes(ISO_8859_1),
                "program.h",
                header.text().getBytes(UTF_8));
        List<String> arguments = new ArrayList<>(List.of(FLAGS.split(" ")));
        arguments.addAll(List.of("-iquote", source.folder()));
        byte[] object;
        try {
            object = toolchain.run("cc", arguments, files, "patch.o");
        } catch (TargetFailure failure) {
            throw new TargetFailure(
                    String.join("\n", header.changes()) + (header.changes().isEmpty() ? "" : "\n") + source.name()
                            + " does not compile: " + failure.getMessage());
        }
        List<String[]> symbols = toolchain.symbolsOf(object);
        if (symbols.stream().noneMatch(row -> row[0].equals(ObjectSymbols.patch(entry)) && row[1].equals("T"))) {
            throw new TargetFailure(source.name() + " does not define the function that it replaces, which is now "
                    + header.function());
        }
        SortedMap<String, Long> bound = new TreeMap<>();
        symbols.stream()
                .map(row -> row[0])
                .filter(name -> name.startsWith(ObjectSymbols.AT))
                .forEach(name -> bound.put(
                        name,
                        Addresses.parseDigits(
                                name.substring(ObjectSymbols.AT.length()).replaceFirst("\\..*", ""))));
        arguments.add("-fsanitize-coverage=trace-pc,trace-cmp");
        return new Patch(object, toolchain.run("cc", arguments, files, "patch.o"), bound);
    }
}
