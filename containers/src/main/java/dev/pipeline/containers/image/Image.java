package dev.pipeline.containers.image;

import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.model.Range;
import dev.pipeline.engine.Inputs;
import dev.pipeline.engine.Key;
import dev.pipeline.engine.Selector;
import dev.pipeline.engine.Source;
import dev.pipeline.engine.bytes.Codec;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A program as it lies in memory, whatever the format of its file. This is all that the analyses see of a binary.
 * Addresses are those that {@code objdump} prints.
 */
public interface Image {
    /** {@link #bytesAt} as a read of its own. {@link #read} is the short way to use it. */
    Selector<Image, byte[]> BYTES = new Selector<>("bytes", Image::bytesIn, bytes -> bytes);

    /** The name of the variable whose address, in hexadecimal digits, is the argument. */
    Selector<Image, Optional<String>> VARIABLE =
            Codec.selector("variable", (image, address) -> image.variableAt(Addresses.parseDigits(address)));

    /** The address in the program that a word holds for good, once the loader has relocated it. The argument is as for {@link #VARIABLE}. */
    Selector<Image, Optional<Long>> POINTER =
            Codec.selector("pointer", (image, address) -> image.pointerAt(Addresses.parseDigits(address)));

    /** Code that the loader or the unwinder runs, with its description for a message. */
    record Root(long address, String what) {}

    /** Reads some bytes of a program, and depends on those alone. */
    static byte[] read(Inputs inputs, Source<Image> binary, long address, long length) {
        return inputs.read(binary, Key.WHOLE, BYTES, Addresses.digits(address) + "+" + length);
    }

    static Optional<Long> readPointer(Inputs inputs, Source<Image> binary, long address) {
        return inputs.read(binary, Key.WHOLE, POINTER, Addresses.digits(address));
    }

    /** The whole file. It may be large and so is not copied: nobody may change it. */
    byte[] bytes();

    /** The file in which to look for DWARF, with any relocations applied. It is empty unless that is in ELF. */
    Optional<byte[]> debugFile();

    /** The instruction set and the system, by the file format's number for the machine. */
    int machine();

    boolean isPositionIndependent();

    /** Whether it is a shared library, whose functions another file may replace. */
    boolean isLibrary();

    long entry();

    /** The constructors, the destructors and the personality routines. */
    List<Root> roots();

    Optional<String> buildId();

    /** By address: at least one, and none overlaps another. */
    List<Segment> segments();

    Optional<Segment> segmentAt(long address);

    /** How many bytes at the start of the file describe the file, and so differ in a recompiled program. */
    int headersSize();

    /** Whether the byte at the address comes from the file and is executable. */
    default boolean isCode(long address) {
        return segmentAt(address)
                .filter(segment -> segment.isExecutable() && segment.isFileBacked(address))
                .isPresent();
    }

    /** The bytes before relocation, cut short at the end of the segment's file-backed part; none outside it. */
    byte[] bytesAt(long address, int length);

    /** The parts of executable segments that hold code. It is empty if the file does not say. */
    List<Range> codeSections();

    /** The parts that hold the program's own data, and not the tables of the loader or the unwinder. Without a word from the file, all that it loads. */
    List<Range> dataSections();

    /** Shows each aligned word of those parts with its address. Only where the program has a fixed place can such a word be a pointer as it stands. */
    default void forEachFixedWord(BiConsumer<Long, Long> visitor) {
        for (Range range : isPositionIndependent() ? List.<Range>of() : dataSections()) {
            long start = (range.start() + Long.BYTES - 1) & -Long.BYTES;
            LongBuffer words = ByteBuffer.wrap(bytesAt(start, (int) Math.max(0, range.end() - start)))
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .asLongBuffer();
            for (long at = start; words.hasRemaining(); at += Long.BYTES) {
                visitor.accept(at, words.get());
            }
        }
    }

    /** Those of them that hold only the linker's jumps to imports. */
    List<Range> stubSections();

    /** Whether an executable segment is known to hold headers or tables too. */
    boolean mixesCodeAndData();

    /** The symbols that only tools read. A stripped program has none. */
    List<Symbol> symbols();

    /** The imports and the exports. */
    List<Symbol> dynamicSymbols();

    /** Whether an import comes from the system's C or C++ library, as far as the file shows. */
    boolean isFromSystem(Symbol imported);

    Optional<String> variableAt(long address);

    /** For that. Of a variable's aliases, the shortest is the one that sources use. */
    static Map<Long, String> variablesOf(List<Symbol> dynamicSymbols, List<Symbol> symbols) {
        return Stream.concat(dynamicSymbols.stream(), symbols.stream())
                .filter(symbol -> symbol.isDefined() && symbol.type() == Symbol.Type.OBJECT && symbol.size() > 0)
                .collect(Collectors.toMap(
                        Symbol::value,
                        Symbol::name,
                        (first, second) -> second.length() < first.length() ? second : first));
    }

    List<Relocation> relocations();

    Optional<Long> pointerAt(long address);

    /** For that. Code for AArch64 reaches most variables of other source files through such a word. */
    default Map<Long, Long> sealedPointers() {
        return relocations().stream()
                .filter(each -> fillOf(each) == Relocation.Fill.ADDRESS && isSealed(each.address()))
                .collect(Collectors.toMap(Relocation::address, Relocation::addend, (first, second) -> second));
    }

    /** Whether the loader makes the word read-only once it has relocated it. */
    boolean isSealed(long address);

    Relocation.Fill fillOf(Relocation relocation);

    /** The unwind table, by start address. If it is damaged, the frames before the damage. */
    List<Frame> frames();

    private byte[] bytesIn(String range) {
        int plus = range.indexOf('+');
        return bytesAt(Long.parseUnsignedLong(range, 0, plus, 16), Integer.parseInt(range.substring(plus + 1)));
    }
}
