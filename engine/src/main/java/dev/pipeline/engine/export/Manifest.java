package dev.pipeline.engine.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pipeline.engine.Key;
import dev.pipeline.engine.store.Digest;
import dev.pipeline.engine.store.StagedFile;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;

/** The list of files that we wrote in a folder: a line each, with the key and the name URL-encoded. */
final class Manifest {
    static final String NAME = StagedFile.PREFIX + "manifest";

    private static final int DIGEST_DIGITS = 64;

    private Manifest() {}

    static byte[] encode(Collection<OutputFile> files) {
        // Files come nearly in this order, so the sort has little to do.
        List<OutputFile> sorted = new ArrayList<>(files);
        sorted.sort(Comparator.comparing(OutputFile::key));
        StringBuilder lines = new StringBuilder();
        for (OutputFile file : sorted) {
            lines.append(file.digest())
                    .append(' ')
                    .append(HexFormat.of().toHexDigits(file.checksum()))
                    .append(' ')
                    .append(URLEncoder.encode(file.key().text(), UTF_8))
                    .append(' ')
                    .append(URLEncoder.encode(file.name(), UTF_8))
                    .append('\n');
        }
        return lines.toString().getBytes(UTF_8);
    }

    /** Leaves out damaged lines: a file that we cannot show to be ours is the user's. */
    static List<OutputFile> decode(byte[] bytes) {
        List<OutputFile> files = new ArrayList<>();
        new String(bytes, UTF_8).lines().forEach(line -> parse(line).ifPresent(files::add));
        return files;
    }

    private static Optional<OutputFile> parse(String line) {
        String[] fields = line.split(" ", -1);
        if (fields.length != 4 || fields[0].length() != DIGEST_DIGITS) {
            return Optional.empty();
        }
        try {
            String name = URLDecoder.decode(fields[3], UTF_8);
            Key key = new Key(URLDecoder.decode(fields[2], UTF_8));
            return OutputFile.isPlainName(name)
                    ? Optional.of(new OutputFile(
                            key, name, Digest.parse(fields[0]), HexFormat.fromHexDigitsToLong(fields[1])))
                    : Optional.empty();
        } catch (IllegalArgumentException e) {
            return Optional.empty();
        }
    }
}
