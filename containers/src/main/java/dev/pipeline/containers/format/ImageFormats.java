package dev.pipeline.containers.format;

import dev.pipeline.containers.elf.ElfFile;
import dev.pipeline.containers.image.Image;
import dev.pipeline.containers.image.MalformedImage;
import dev.pipeline.containers.pe.PeReader;
import dev.pipeline.engine.Container;
import dev.pipeline.engine.Selector;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Tells the format of a program by its first bytes, and hands it to its reader. */
public final class ImageFormats {
    public static final Container<Image> CONTAINER = new Container<>() {
        @Override
        public byte[] encode(Image value) {
            return value.bytes();
        }

        @Override
        public Image decode(byte[] bytes) {
            return read(bytes);
        }

        @Override
        public List<Selector<Image, ?>> selectors() {
            return List.of(Image.BYTES, Image.VARIABLE, Image.POINTER);
        }
    };

    /** How many bytes tell a format. */
    public static final int SIGNATURE_BYTES = 8;

    private static final String ELF = "7f454c46";
    private static final String PE = "4d5a";

    /** By a pattern for the first bytes, in hexadecimal. */
    private static final Map<String, String> OTHERS = Map.of(
            "(c[ef]faedfe|feedfac[ef]).*", "a Mach-O file",
            "cafebab[ef].*", "a universal Mach-O file or a Java class",
            "0061736d.*", "a WebAssembly module",
            "6465780a.*", "an Android DEX file",
            "213c617263683e0a", "an archive, from which 'ar x' takes the object files",
            "6486.*", "a COFF object file",
            "2321.*", "a script",
            "(1f8b|fd377a585a|28b52ffd|504b0304).*", "a compressed file");

    private ImageFormats() {}

    /** Why a file that starts so has no reader, if it has none. */
    public static Optional<String> mismatch(byte[] start) {
        String digits = digitsOf(start);
        return digits.startsWith(ELF) || digits.startsWith(PE)
                ? Optional.empty()
                : Optional.of(
                        start.length == 0
                                ? "the file is empty"
                                : "not an ELF or PE file"
                                        + OTHERS.entrySet().stream()
                                                .filter(each -> digits.matches(each.getKey()))
                                                .map(each -> ", but " + each.getValue())
                                                .collect(Collectors.joining()));
    }

    /** Throws {@link MalformedImage} for a file that it cannot read. */
    public static Image read(byte[] bytes) {
        if (RawImage.isWrapped(bytes)) {
            return RawImage.unwrap(bytes);
        }
        mismatch(bytes).ifPresent(cause -> {
            throw new MalformedImage(cause);
        });
        return digitsOf(bytes).startsWith(PE) ? PeReader.read(bytes) : ElfFile.read(bytes);
    }

    private static String digitsOf(byte[] bytes) {
        return HexFormat.of().formatHex(bytes, 0, Math.min(bytes.length, SIGNATURE_BYTES));
    }
}
