package dev.pipeline.cli.report;

import dev.pipeline.cli.project.FunctionNames;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.model.Outlines;
import dev.pipeline.engine.Key;
import dev.pipeline.engine.run.Cause;
import dev.pipeline.kinds.Kinds;
import dev.pipeline.kinds.ModuleKinds;
import java.util.Map;

/** The causes of a forecast in the user's terms. */
public record CauseText(FunctionNames names) {
    private static final Map<String, String> NOUNS = Map.of(
            "CFG", "control flow",
            "Prototype", "prototype",
            "StackLayout", "stack layout",
            "Root", "lifted code",
            "Object", "compiled code");

    /** For one target. */
    String exact(Cause cause) {
        if (cause instanceof Cause.Changed read
                && read.kind().equals(Kinds.BINARY.name())
                && !read.argument().isEmpty()) {
            return "the program changed within " + read.argument().replaceFirst("(.*)\\+(.*)", "the $2 bytes at 0x$1");
        }
        return shared(cause, Key.WHOLE);
    }

    /** In words that are the same for all targets that run for one reason. */
    public String shared(Cause cause, Key target) {
        if (cause instanceof Cause.Changed read) {
            return subject(read, target) + " changed";
        }
        if (cause instanceof Cause.Setting setting) {
            return switch (setting.label()) {
                case "code" -> "the cached result is from another build of pipeline";
                case "tools" -> "an outside tool or file of this pipe changed";
                case "pipe" -> setting.now() + " has taken the place of " + setting.before();
                case "from", "to", "reads" -> "its contract changed from " + setting.before() + " to " + setting.now();
                default -> setting.label() + " changed from " + setting.before() + " to " + setting.now();
            };
        }
        if (cause instanceof Cause.Relisted) {
            return "the list of functions changed";
        }
        if (cause instanceof Cause.StepChanged step) {
            return "the result of its step '" + step.step() + "' changed";
        }
        if (cause instanceof Cause.Awaits awaited) {
            return "if " + awaited.entry() + " gives a new result";
        }
        return "not in the cache";
    }

    private String subject(Cause.Changed read, Key target) {
        if (read.kind().equals(Kinds.BINARY.name())) {
            return read.selector().isEmpty() ? "the program" : "their bytes in the program";
        }
        if (read.kind().equals(ModuleKinds.MODULE.name())) {
            return "their IR in the input";
        }
        if (read.kind().equals(Kinds.USER_MODEL.name())) {
            return "the model file";
        }
        if (read.kind().equals(Kinds.MODEL.name()) || read.kind().equals(Outlines.ANNEX.name())) {
            Key function = read.argument().matches("\\p{XDigit}{1,16}")
                    ? Addresses.key(Addresses.parseDigits(read.argument()))
                    : Key.WHOLE;
            return switch (read.selector()) {
                case "name" -> owned("name", function, target);
                case "outline" -> owned("extent or jumps", function, target);
                case "address-taken" -> owned("use through pointers", function, target);
                case "notes", "parameters" -> owned("variables or comment", function, target);
                case "declared" -> owned("prototype", function, target);
                case "comments" -> "a comment";
                case "global" -> "a global's name or type";
                case "definition" -> read.argument();
                case "typed" -> "a declared type";
                case "import" -> "the import " + read.argument();
                case "layout" -> "the program's layout";
                case "entries" -> "the list of functions";
                default -> "what is known of the program's functions and imports";
            };
        }
        String noun = NOUNS.getOrDefault(read.kind(), read.kind() + " result");
        return read.key().equals(Key.WHOLE) ? "the " + noun : owned(noun, read.key(), target);
    }

    private String owned(String noun, Key function, Key target) {
        return function.owner().equals(target.owner())
                ? "their own " + noun
                : "the " + noun + " of " + names.of(function);
    }
}
