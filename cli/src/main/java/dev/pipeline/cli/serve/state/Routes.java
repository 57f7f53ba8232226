package dev.pipeline.cli.serve.state;

import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.types.Anchor;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;

/** The routes of all that a page can open or edit. */
public final class Routes {
    private Routes() {}

    public static String function(long entry) {
        return "functions/" + Addresses.hex(entry);
    }

    public static String variable(long entry, Anchor anchor) {
        return function(entry) + "/variables/" + anchor.key() + ":" + anchor.value();
    }

    public static String data(long address) {
        return "data/" + Addresses.hex(address);
    }

    public static String imported(String name) {
        return "imports/" + encoded(name);
    }

    public static String type(String key) {
        return "types/" + encoded(key);
    }

    public static String field(String key, String name) {
        return type(key) + "/fields/" + encoded(name);
    }

    private static String encoded(String segment) {
        return URLEncoder.encode(segment, StandardCharsets.UTF_8).replace("+", "%20");
    }
}
