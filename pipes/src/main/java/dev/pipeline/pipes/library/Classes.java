package dev.pipeline.pipes.library;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.pipeline.containers.image.Image;
import dev.pipeline.containers.image.Relocation;
import dev.pipeline.containers.llvm.Demangler;
import dev.pipeline.containers.types.Basic;
import dev.pipeline.containers.types.CType;
import dev.pipeline.containers.types.Declarations.Declared;
import dev.pipeline.containers.types.TypeNames;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The names that C++'s run-time type information gives in a program without symbols, by the Itanium C++ ABI. A
 * {@code type_info} is a pointer and then one to a class's mangled name. A vtable is a small offset, a pointer to a
 * {@code type_info}, and then the methods, which is where objects point.
 *
 * @param methods by entry
 * @param tables the vtables and the {@code type_info}s, by address
 */
public record Classes(Map<Long, String> methods, NavigableMap<Long, Declared> tables) {
    private static final Pattern CLASS_NAME =
            Pattern.compile("\\*?((?:[1-9]\\d*[A-Za-z_]|N[1-9S]|St[1-9]|Z[NL1-9])[\\w$.]*)\0.*", Pattern.DOTALL);
    private static final String NAME_SYMBOL = "_ZTS";
    private static final int LONGEST_NAME = 1024;
    private static final int DEEPEST = 16;
    private static final long MOST_OFFSET = 1 << 20;

    /** A pointer to another file's symbol. */
    private static final long OUTSIDE = -1;

    /** One place in a vtable. Where a class has several bases, the offset is that of the base that the table serves. */
    private record Slot(long info, long offset, int index) {}

    public static Classes of(Image image) {
        NavigableMap<Long, Long> pointers = pointersIn(image);
        Map<Long, String> names = classNames(image, pointers);
        Classes found = new Classes(new TreeMap<>(), new TreeMap<>());
        names.forEach((info, name) ->
                found.tables.put(info, new Declared(name + "_typeinfo", new CType.Array(Basic.ADDRESS, 2))));
        Map<Long, List<Slot>> slots = new TreeMap<>();
        pointers.forEach((word, info) -> {
            long offset = names.containsKey(info) && !pointers.containsKey(word - Long.BYTES)
                    ? wordAt(image, word - Long.BYTES)
                    : 1;
            List<Long> methods =
                    offset <= 0 && offset > -MOST_OFFSET ? methodsAt(word + Long.BYTES, image, pointers) : List.of();
            if (!methods.isEmpty()) {
                found.tables.put(
                        word + Long.BYTES,
                        new Declared(
                                partOf(requireNonNull(names.get(info)), offset) + "_vtable",
                                new CType.Array(new CType.Pointer(Basic.CODE), methods.size())));
            }
            for (int index = 0; index < methods.size(); index++) {
                slots.computeIfAbsent(methods.get(index), unused -> new ArrayList<>())
                        .add(new Slot(info, offset, index));
            }
        });
        slots.forEach((entry, places) -> {
            Slot first = places.stream().max(Comparator.comparing(Slot::offset)).orElseThrow();
            // Where the classes that have it share no base, the linker has folded equal code.
            ancestorsOf(first.info, names.keySet(), pointers).stream()
                    .filter(base -> places.stream()
                            .allMatch(other -> other.offset != first.offset
                                    || (other.index == first.index
                                            && ancestorsOf(other.info, names.keySet(), pointers)
                                                    .contains(base))))
                    .findFirst()
                    .ifPresent(owner -> found.methods.put(
                            entry, partOf(requireNonNull(names.get(owner)), first.offset) + "_virtual_" + first.index));
        });
        return found;
    }

    private static String partOf(String name, long offset) {
        return offset == 0 ? name : name + "_at_" + -offset;
    }

    /** The class, its first base, and so on. With several bases, a word of flags comes before the first. */
    private static List<Long> ancestorsOf(long info, Set<Long> classes, Map<Long, Long> pointers) {
        List<Long> chain = new ArrayList<>();
        for (long at = info; classes.contains(at) && chain.size() < DEEPEST; ) {
            chain.add(at);
            at = pointers.getOrDefault(at + 2 * Long.BYTES, pointers.getOrDefault(at + 3 * Long.BYTES, 0L));
        }
        return chain;
    }

    /** By the address of the {@code type_info}, as identifiers. */
    private static Map<Long, String> classNames(Image image, NavigableMap<Long, Long> pointers) {
        Map<Long, String> symbols = new TreeMap<>();
        pointers.forEach((word, text) -> {
            Matcher name = CLASS_NAME.matcher(
                    pointers.containsKey(word - Long.BYTES)
                            ? new String(image.bytesAt(text, LONGEST_NAME), ISO_8859_1)
                            : "");
            if (name.matches()) {
                symbols.put(word - Long.BYTES, NAME_SYMBOL + name.group(1));
            }
        });
        Set<Long> pointedTo = symbols.isEmpty() ? Set.of() : new HashSet<>(pointers.values());
        symbols.keySet().retainAll(pointedTo);
        Map<String, String> meanings = Demangler.demangle(Set.copyOf(symbols.values()));
        Map<Long, String> names = new TreeMap<>();
        symbols.forEach((info, symbol) -> Optional.ofNullable(meanings.get(symbol))
                .ifPresent(text ->
                        names.put(info, TypeNames.plain(Demangler.identifierOf(text.replaceFirst(".*? for ", ""))))));
        return names;
    }

    /** The destructors of an abstract class are null. */
    private static List<Long> methodsAt(long start, Image image, Map<Long, Long> pointers) {
        List<Long> methods = new ArrayList<>();
        int count = 0;
        for (long word = start; methods.size() - count <= 2; word += Long.BYTES) {
            long entry = pointers.getOrDefault(word, 0L);
            // What another file gives may also start a type_info that follows, and then a name comes next.
            long next = pointers.getOrDefault(word + Long.BYTES, OUTSIDE);
            if (entry == 0
                    ? wordAt(image, word) != 0
                    : entry == OUTSIDE ? next != OUTSIDE && !isCode(image, next) : !isCode(image, entry)) {
                break;
            }
            methods.add(entry);
            count = entry == 0 ? count : methods.size();
        }
        return methods.subList(0, count);
    }

    private static boolean isCode(Image image, long address) {
        return image.codeSections().isEmpty()
                ? image.isCode(address)
                : image.codeSections().stream().anyMatch(range -> range.contains(address));
    }

    /** By their addresses. */
    private static NavigableMap<Long, Long> pointersIn(Image image) {
        NavigableMap<Long, Long> pointers = new TreeMap<>();
        image.forEachFixedWord((at, word) -> {
            if (word != 0 && image.segmentAt(word).isPresent()) {
                pointers.put(at, word);
            }
        });
        for (Relocation word : image.relocations()) {
            if (image.fillOf(word) == Relocation.Fill.ADDRESS) {
                pointers.put(word.address(), word.addend());
            } else if (image.fillOf(word) == Relocation.Fill.SYMBOL) {
                word.symbol()
                        .ifPresent(symbol -> pointers.put(
                                word.address(), symbol.isDefined() ? symbol.value() + word.addend() : OUTSIDE));
            }
        }
        return pointers;
    }

    /** It is 1 where the file has no word. */
    private static long wordAt(Image image, long address) {
        byte[] bytes = image.bytesAt(address, Long.BYTES);
        return bytes.length < Long.BYTES
                ? 1
                : ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getLong();
    }
}
