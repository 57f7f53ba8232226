package dev.pipeline.pipes.flow;

import dev.pipeline.containers.image.Image;
import dev.pipeline.containers.image.Relocation;
import dev.pipeline.containers.image.Symbol;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.model.Demangled;
import dev.pipeline.containers.model.Import;
import dev.pipeline.containers.model.Model;
import dev.pipeline.containers.types.Basic;
import dev.pipeline.containers.types.CType;
import dev.pipeline.containers.types.Declarations;
import dev.pipeline.containers.types.Declarations.Declared;
import dev.pipeline.containers.types.TypeNames;
import dev.pipeline.pipes.arch.Architectures;
import dev.pipeline.pipes.library.LibraryTypes;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Joins what the model file, the headers, the debug information and the C library declare. They win in that order. */
final class Declaring {
    private Declaring() {}

    /** @param names each function's, by which a header's prototype finds it */
    static Declarations join(
            Model found,
            Map<Long, String> names,
            Declarations user,
            Declarations debugInfo,
            Map<Long, Declared> tables,
            Image image,
            Map<String, Demangled> demangled) {
        LibraryTypes libc = Architectures.of(image).platform().libraryTypes();
        Declarations byName = Declarations.empty();
        Declarations library = Declarations.empty();
        names.forEach((entry, name) -> Optional.ofNullable(user.named().get(name))
                .filter(each -> each.function().isPresent())
                .ifPresent(each -> byName.functions().put(entry, each)));
        names.forEach((entry, name) -> Optional.of(name)
                .filter("main"::equals)
                .ifPresent(unused -> library.functions().put(entry, main())));
        Stream.concat(image.symbols().stream(), image.dynamicSymbols().stream())
                .filter(symbol -> symbol.isDefined() && symbol.type() == Symbol.Type.OBJECT && symbol.size() > 0)
                .forEach(symbol -> {
                    Optional.ofNullable(user.named().get(symbol.name()))
                            .filter(each -> each.function().isEmpty())
                            .ifPresent(each -> byName.globals().put(symbol.value(), each));
                    libc.declarationOf(symbol.name())
                            .filter(each -> each.function().isEmpty()
                                    && symbol.version().isPresent()
                                    && image.isFromSystem(symbol))
                            .ifPresent(each -> library.globals()
                                    .merge(
                                            symbol.value(),
                                            each,
                                            (one, other) -> one.name().length()
                                                            <= other.name().length()
                                                    ? one
                                                    : other));
                });
        for (Relocation slot : image.relocations()) {
            // Code that can move reaches a variable of another file, or one that another may replace, through a slot.
            slot.symbol()
                    .filter(symbol -> symbol.type() == Symbol.Type.OBJECT && image.fillOf(slot) == Relocation.Fill.SLOT)
                    .ifPresent(symbol -> library.globals()
                            .put(
                                    slot.address(),
                                    new Declared(
                                            symbol.name() + Declared.SLOT_SUFFIX,
                                            libc.declarationOf(symbol.name())
                                                    .filter(each ->
                                                            each.type().isScalar() && image.isFromSystem(symbol))
                                                    .<CType>map(each -> new CType.Pointer(each.type()))
                                                    .orElse(Basic.NONE))));
        }
        Declarations own = new Declarations(
                        user.types(), user.functions(), new TreeMap<>(), user.globals(), user.notes(), user.comments())
                .over(byName)
                .over(debugInfo);
        for (Import imported : found.imports().values()) {
            Optional<Declared> declared = imported.definition()
                    .map(definition -> Optional.ofNullable(own.functions().get(definition.entry())))
                    .orElseGet(() -> Optional.ofNullable(user.named().get(imported.name()))
                            .or(() -> imported.standard() ? libc.declarationOf(imported.name()) : Optional.empty()));
            declared.filter(each -> each.function().isPresent())
                    .ifPresent(each -> library.named().put(imported.name(), each));
        }
        libc.rows
                .closureOf(Stream.of(library.named(), library.globals())
                        .flatMap(each -> each.values().stream())
                        .map(Declared::type)
                        .toList())
                .forEach(each -> library.types().put(each.key(), each));
        Declarations all = own.over(library);
        all.functions().keySet().retainAll(found.functions().keySet());
        Stream.concat(image.symbols().stream(), image.dynamicSymbols().stream())
                .filter(symbol -> symbol.isDefined() && symbol.type() == Symbol.Type.OBJECT && symbol.size() > 0)
                .forEach(symbol -> all.globals()
                        .putIfAbsent(symbol.value(), new Declared(symbol.name().replaceFirst("@.*", ""), Basic.NONE)));
        tables.forEach(all.globals()::putIfAbsent);
        Set<String> taken = new HashSet<>(names.values());
        taken.addAll(found.imports().keySet());
        taken.addAll(all.types().keySet());
        all.globals().replaceAll((address, each) -> {
            String name = TypeNames.plain(Optional.ofNullable(demangled.get(each.name()))
                    .map(Demangled::identifier)
                    .orElse(each.name()));
            return new Declared(
                    taken.add(name) ? name : name + "_" + Addresses.digits(address),
                    each.type(),
                    List.of(),
                    false,
                    each.isStated());
        });
        return all.trimmed(user.types().values());
    }

    private static Declared main() {
        return new Declared(
                "main",
                new CType.Function(Basic.I32, List.of(Basic.I32, new CType.Pointer(Basic.STRING)), false),
                List.of("argc", "argv"),
                false,
                false);
    }
}
