package dev.pipeline.pipes.flow;

import static java.util.Objects.requireNonNull;

import dev.pipeline.containers.image.Image;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.model.Model;
import dev.pipeline.containers.model.Symbols;
import dev.pipeline.containers.model.UserModel;
import dev.pipeline.containers.types.Declarations;
import dev.pipeline.engine.Diagnostic;
import dev.pipeline.engine.yaml.Suggestions;
import dev.pipeline.pipes.flow.program.FunctionSymbols;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Gives each function a name that nothing else in an exported module has. All are first named as if there were no model
 * file, and only those that the user names then give their name up. So naming one function never renames another.
 */
public final class FunctionNames {
    /**
     * A name of the user's that was taken.
     *
     * @param holder who has it, in words
     * @param given what the function at the entry is called instead
     */
    public record Clash(long entry, String wanted, String holder, String given) {
        public static final String WAY_OUT = "choose another name, or first rename the function that has it";

        public String cause() {
            return "the name " + Suggestions.quote(wanted) + " is taken: " + holder + " and the function at "
                    + Addresses.hex(entry) + " cannot both have it";
        }

        Diagnostic warning() {
            return Diagnostic.warning(
                    "name-taken",
                    entry,
                    cause() + ", so the latter is called " + Suggestions.quote(given) + "; " + WAY_OUT);
        }
    }

    /** An intrinsic, a symbol that holds an address, and LLVM's escape: no suffix makes these an ordinary name. */
    private static final List<String> MEANINGFUL_STARTS = List.of("llvm.", "pipeline.", "\1");

    private final Set<String> imports;
    private final Map<String, Long> entries = new HashMap<>();
    private final Map<Long, String> names = new HashMap<>();
    private final List<Clash> clashes = new ArrayList<>();

    /** @param symbols each function's symbol, or an empty text */
    private FunctionNames(SortedMap<Long, String> symbols, Set<String> imports, UserModel user) {
        this.imports = imports;
        symbols.forEach(this::give);
        symbols.keySet().forEach(entry -> give(entry, "fn_" + Addresses.digits(entry)));

        SortedMap<Long, String> stated = new TreeMap<>();
        user.functions().forEach(facts -> facts.name().ifPresent(name -> stated.put(facts.entry(), name)));
        stated.entrySet().removeIf(each -> each.getValue().equals(names.get(each.getKey())));
        stated.keySet().forEach(entry -> entries.remove(names.remove(entry)));
        // Free names go first, so that a name with a suffix cannot take one of them.
        stated.forEach((entry, name) -> {
            if (!Symbols.isReserved(name)
                    && !startsMeaningfully(name)
                    && holderOf(name).isEmpty()) {
                give(entry, name);
            }
        });
        stated.keySet().removeAll(names.keySet());
        stated.forEach((entry, name) -> {
            String holder = holderOf(name).orElse("the generated code");
            give(entry, name);
            clashes.add(new Clash(entry, name, holder, requireNonNull(names.get(entry))));
        });
    }

    /** @param found a model whose names are the bare symbols */
    static FunctionNames of(Model found, Declarations debugInfo, Map<Long, String> methods, UserModel user) {
        SortedMap<Long, String> symbols = new TreeMap<>();
        found.functions()
                .forEach((entry, function) -> symbols.put(
                        entry,
                        Optional.ofNullable(debugInfo.functions().get(entry))
                                .map(Declarations.Declared::name)
                                .or(() -> Optional.ofNullable(methods.get(entry)))
                                .filter(unused -> function.name().isEmpty())
                                .orElse(function.name())));
        return new FunctionNames(symbols, found.imports().keySet(), user);
    }

    /** The clashes that the user's facts would cause, whichever facts the model was made with. */
    public static List<Clash> clashes(Image program, Model model, UserModel user) {
        FunctionSymbols table = new FunctionSymbols(program);
        Set<Long> named = user.functions().stream()
                .filter(facts -> facts.name().isPresent())
                .map(UserModel.FunctionFacts::entry)
                .collect(Collectors.toSet());
        SortedMap<Long, String> symbols = new TreeMap<>();
        model.functions()
                .keySet()
                .forEach(entry -> symbols.put(
                        entry,
                        table.nameAt(entry)
                                .orElse(
                                        named.contains(entry)
                                                ? ""
                                                : requireNonNull(model.functions()
                                                                .get(entry))
                                                        .name())));
        return new FunctionNames(symbols, model.imports().keySet(), user).clashes;
    }

    Map<Long, String> byEntry() {
        return names;
    }

    List<Clash> clashes() {
        return clashes;
    }

    private static boolean startsMeaningfully(String name) {
        return MEANINGFUL_STARTS.stream().anyMatch(name::startsWith);
    }

    private Optional<String> holderOf(String name) {
        if (imports.contains(name)
                || Symbols.importOf(name).filter(imports::contains).isPresent()) {
            return Optional.of("an import");
        }
        return Optional.ofNullable(entries.get(name)).map(entry -> "the function at " + Addresses.hex(entry));
    }

    /** Unless the function has a name already. */
    private void give(long entry, String wanted) {
        if (wanted.isEmpty() || names.containsKey(entry)) {
            return;
        }
        String suffix = "_" + Addresses.digits(entry);
        String name = Symbols.isReserved(wanted) ? wanted + suffix : wanted;
        if (startsMeaningfully(wanted)) {
            name = "_" + wanted + suffix;
        }
        while (holderOf(name).isPresent()) {
            name += suffix;
        }
        entries.put(name, entry);
        names.put(entry, name);
    }
}
