package dev.pipeline.pipes.link;

import static java.util.Objects.requireNonNull;

import dev.pipeline.containers.elf.ElfFile;
import dev.pipeline.containers.image.Image;
import dev.pipeline.containers.image.Symbol;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.model.Model;
import dev.pipeline.containers.model.ModelFunction;
import dev.pipeline.containers.model.UserModel;
import dev.pipeline.containers.object.ObjectSymbols;
import dev.pipeline.engine.BadInput;
import dev.pipeline.engine.TargetFailure;
import dev.pipeline.engine.store.Digest;
import dev.pipeline.engine.yaml.Place;
import dev.pipeline.engine.yaml.Suggestions;
import dev.pipeline.pipes.arch.Linkable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * The user's file that defines {@code LLVMFuzzerTestOneInput}, compiled.
 *
 * @param object for this machine, since the program is not known yet
 * @param undefined the names that it uses and does not define
 */
@SuppressWarnings("ArrayRecordComponent")
record Harness(Path file, byte[] object, List<String> undefined) {
    private static final String ENTRY = "LLVMFuzzerTestOneInput";
    private static final String OBJECT = "harness.o";

    /** The compiler names each header that it reads on a line of its own, after a dot for each level. */
    private static final Pattern HEADER = Pattern.compile("(?m)^\\.+ (.+)$");

    static Harness compile(String typed, Place entry, Function<String, Path> files) {
        Path file = files.apply(typed).toAbsolutePath();
        if (!Files.isRegularFile(file)) {
            throw entry.error(
                    "the harness " + Suggestions.quote(typed) + " is not a file",
                    "a path starts at the pipeline file's folder, so it was looked for at " + file.normalize());
        }
        Toolchain toolchain = Toolchain.ofEnvironment();
        toolchain.requireComplete();
        HEADER.matcher(toolchain.outputOf("cc", "-H", "-E", "-o", "/dev/null", "-x", "c", file.toString()))
                .results()
                .forEach(header -> requireNonNull(files.apply(header.group(1))));
        try {
            byte[] object = objectOf(file, toolchain);
            List<String[]> symbols = toolchain.symbolsOf(object);
            if (symbols.stream().noneMatch(row -> row[0].equals(ENTRY) && row[1].equals("T"))) {
                throw entry.error(
                        typed + " does not define " + ENTRY,
                        "add  int " + ENTRY + "(const uint8_t *data, size_t size)");
            }
            return new Harness(
                    file,
                    object,
                    symbols.stream()
                            .filter(row -> "Uwv".contains(row[1]))
                            .map(row -> row[0])
                            .toList());
        } catch (TargetFailure failure) {
            throw entry.error(typed + " does not compile: " + failure.getMessage(), "correct it");
        }
    }

    private static byte[] objectOf(Path file, Toolchain toolchain) {
        return toolchain.run(
                "cc", List.of("-c", "-O2", "-fPIC", "-o", OBJECT, "-x", "c", file.toString()), Map.of(), OBJECT);
    }

    String digest() {
        return Digest.of(object).toString();
    }

    /** The entries of the functions that it calls, by any name that a model can give them. */
    List<Long> calledIn(UserModel user, Image image) {
        NavigableMap<String, Long> entries = new TreeMap<>();
        undefined.stream()
                .filter(name -> name.matches("fn_[0-9a-f]{1,15}"))
                .forEach(name -> entries.put(name, Addresses.parseDigits(name.substring("fn_".length()))));
        image.symbols().stream()
                .filter(symbol -> symbol.isDefined() && symbol.isFunction())
                .forEach(symbol -> entries.put(symbol.name(), symbol.value()));
        user.functions().forEach(facts -> facts.name().ifPresent(name -> entries.put(name, facts.entry())));
        return undefined.stream().map(entries::get).filter(Objects::nonNull).toList();
    }

    /** The addresses of those of its names that the original exports, or else that the model gives to a function. */
    SortedMap<String, Long> bindingsIn(ElfFile original, Model model) {
        SortedMap<String, Long> addresses = new TreeMap<>();
        model.functions().values().stream()
                .filter(ModelFunction::addressTaken)
                .forEach(function -> addresses.put(function.name(), function.entry()));
        for (Symbol symbol : original.dynamicSymbols()) {
            if (symbol.isDefined() && undefined.contains(symbol.name())) {
                if (symbol.type() == Symbol.Type.INDIRECT_FUNCTION || symbol.type() == Symbol.Type.THREAD_LOCAL) {
                    throw new BadInput(
                            "link",
                            "the harness uses " + symbol.name() + ", whose address is chosen as the program runs",
                            "get it with dlsym(RTLD_DEFAULT, NAME)");
                }
                addresses.put(symbol.name(), symbol.value());
            }
        }
        addresses.keySet().retainAll(Set.copyOf(undefined));
        return addresses;
    }

    /** It and its driver. The bound names are changed in it alone, so that AFL++'s runtime still gets the C library's functions. */
    Map<String, byte[]> objects(Set<String> bound, Toolchain toolchain, Linkable platform) {
        List<String> arguments = new ArrayList<>();
        bound.forEach(name -> arguments.add("--redefine-sym=" + name + "=" + ObjectSymbols.binding(name)));
        arguments.add(OBJECT);
        return Map.of(
                OBJECT,
                toolchain.run("objcopy", arguments, Map.of(OBJECT, objectOf(file, toolchain)), OBJECT),
                "driver.o",
                toolchain
                        .compile(new TreeMap<>(Map.of("driver.c", platform.harnessDriver())), "-fPIC")
                        .get(0));
    }
}
