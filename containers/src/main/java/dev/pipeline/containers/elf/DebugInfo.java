package dev.pipeline.containers.elf;

import dev.pipeline.containers.image.Cursor;
import dev.pipeline.containers.image.Image;
import dev.pipeline.containers.image.MalformedImage;
import dev.pipeline.containers.types.Declarations;
import dev.pipeline.engine.Container;
import dev.pipeline.engine.bytes.Codec;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/**
 * The files that hold a program's DWARF.
 *
 * @param files none, or the one that has it, followed by any that dwz has moved shared parts to
 */
public record DebugInfo(List<byte[]> files) {
    public static final DebugInfo NONE = new DebugInfo(List.of());
    public static final Container<DebugInfo> CONTAINER = Codec.of(DebugInfo.class);

    private static final Path SYSTEM = Path.of("/usr/lib/debug");
    private static final long MAX_BYTES = 1 << 30;

    /**
     * Looks where gdb does: in the program, by its build id, and by its debug link.
     *
     * @param named the file that the user has chosen instead
     * @param reads hears of each other file that is read
     */
    public static DebugInfo find(Image program, Path place, Optional<Path> named, Consumer<Path> reads) {
        try {
            Optional<byte[]> inside = program.debugFile();
            if (inside.isEmpty() && named.isEmpty()) {
                return NONE;
            }
            byte[] own = inside.orElse(new byte[0]);
            Optional<Path> separate = named.or(() ->
                    new DebugSections(own).has(".debug_info") ? Optional.empty() : separateFile(program, own, place));
            byte[] main = separate.map(file -> read(file, reads)).orElse(own);
            DebugSections sections = new DebugSections(main);
            if (!sections.has(".debug_info")) {
                return NONE;
            }
            Optional<byte[]> shared = Optional.empty();
            if (sections.has(".gnu_debugaltlink")) {
                Cursor link = sections.get(".gnu_debugaltlink");
                Path file = separate.orElse(place).resolveSibling(link.string());
                shared = Stream.of(file, byId(HexFormat.of().formatHex(link.bytes(link.remaining()))))
                        .filter(DebugInfo::isUsable)
                        .findFirst()
                        .map(found -> read(found, reads));
            }
            return new DebugInfo(Stream.concat(Stream.of(main), shared.stream()).toList());
        } catch (MalformedImage | InvalidPathException damaged) {
            // Reading it again says what is wrong.
            return named.map(file -> new DebugInfo(List.of(read(file, reads)))).orElse(NONE);
        }
    }

    /** What can be read of it. Damage costs the rest, and is reported. */
    public Declarations read(Consumer<String> damage) {
        Declarations found = Declarations.empty();
        try {
            if (!files.isEmpty()) {
                Dwarf shared = files.size() > 1 ? new Dwarf(new DebugSections(files.get(1)), null) : null;
                DebugSections own = new DebugSections(files.get(0));
                new DwarfDeclarations(found, own.machine).addAll(new Dwarf(own, shared));
            }
        } catch (MalformedImage damaged) {
            damage.accept(String.valueOf(damaged.getMessage()));
        }
        return found;
    }

    private static Optional<Path> separateFile(Image program, byte[] bytes, Path place) {
        DebugSections sections = new DebugSections(bytes);
        return program.buildId()
                .map(DebugInfo::byId)
                .filter(DebugInfo::isUsable)
                .or(() -> {
                    if (!sections.has(".gnu_debuglink")) {
                        return Optional.empty();
                    }
                    Cursor link = sections.get(".gnu_debuglink");
                    String name = link.string();
                    long checksum = link.skip(link.remaining() - Integer.BYTES).u32();
                    Path beside = place.toAbsolutePath().resolveSibling(name);
                    return Stream.of(
                                    beside,
                                    beside.resolveSibling(".debug").resolve(name),
                                    Path.of(SYSTEM + beside.toString()))
                            .filter(file -> isUsable(file) && checksumOf(file) == checksum)
                            .findFirst();
                });
    }

    private static long checksumOf(Path file) {
        CRC32 checksum = new CRC32();
        checksum.update(read(file, unused -> {}));
        return checksum.getValue();
    }

    private static Path byId(String id) {
        return SYSTEM.resolve(".build-id/" + id.replaceFirst("^..", "$0/") + ".debug");
    }

    public static boolean isUsable(Path file) {
        return Files.isRegularFile(file)
                && Files.isReadable(file)
                && file.toFile().length() <= MAX_BYTES;
    }

    private static byte[] read(Path file, Consumer<Path> reads) {
        reads.accept(file);
        try {
            return Files.readAllBytes(file);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
