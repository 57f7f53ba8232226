package dev.pipeline.cli;

import dev.pipeline.cli.batch.BatchCommand;
import dev.pipeline.cli.build.Build;
import dev.pipeline.cli.command.CacheCommand;
import dev.pipeline.cli.command.CheckCommand;
import dev.pipeline.cli.command.ExplainCommand;
import dev.pipeline.cli.command.FunctionsCommand;
import dev.pipeline.cli.command.ListCommand;
import dev.pipeline.cli.command.PatchCommand;
import dev.pipeline.cli.command.RunCommand;
import dev.pipeline.cli.command.ServeCommand;
import dev.pipeline.cli.command.StringsCommand;
import dev.pipeline.cli.command.WatchCommand;
import dev.pipeline.cli.command.XrefsCommand;
import dev.pipeline.cli.diff.DiffCommand;
import dev.pipeline.cli.terminal.Action;
import dev.pipeline.cli.terminal.Errors;
import dev.pipeline.cli.terminal.ExitStatus;
import dev.pipeline.cli.terminal.Invocation;
import dev.pipeline.cli.terminal.Terminal;
import dev.pipeline.engine.definition.Registry;
import dev.pipeline.engine.graph.Request;
import dev.pipeline.engine.run.Session;
import dev.pipeline.engine.yaml.Suggestions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.Function;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The command line: turns arguments into a command, and whatever that throws into a message and a status. */
@Command(
        name = "pipeline",
        description = "Lifts a program to LLVM IR and C, and reruns only what an edit changes.",
        synopsisSubcommandLabel = "COMMAND",
        footerHeading = "%nExamples:%n",
        footer = {
            "  pipeline run --target CSVsPromoted --input /usr/bin/gzip -o gzip.ll",
            "  pipeline functions --input /usr/bin/gzip",
            "  pipeline run --help",
            "",
            "Exit status: 0 done; 1 some targets failed; 2 bad usage or input."
        })
public final class Cli {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Show the version.")
    boolean version;

    @Option(names = "--debug", scope = ScopeType.INHERIT, description = "Show the stack trace of each error.")
    boolean debug;

    private Cli() {}

    /** Runs one command in this process, with the registered pipes, and returns its exit status. */
    public static int run(List<String> arguments, Terminal terminal) {
        return run(arguments, terminal, Registry::load);
    }

    static int run(List<String> arguments, Terminal terminal, Supplier<Registry> registry) {
        return run(arguments, terminal, registry, Session::open);
    }

    static int run(
            List<String> arguments,
            Terminal terminal,
            Supplier<Registry> registry,
            Function<Request, Session> sessions) {
        Cli cli = new Cli();
        try {
            return cli.execute(arguments, terminal, registry, sessions);
        } catch (ParameterException e) {
            terminal.err().println(Terminal.printable(usageError(e)));
            return ExitStatus.BAD_INPUT;
        } catch (CancellationException e) {
            terminal.err().println("pipeline: interrupted; finished targets are kept");
            return ExitStatus.INTERRUPTED;
        } catch (RuntimeException | VirtualMachineError | LinkageError e) {
            terminal.err().println(Terminal.printable(Errors.message(e)));
            if (cli.debug) {
                e.printStackTrace(terminal.err());
            }
            return Errors.asBadInput(e) == null ? ExitStatus.SOME_FAILED : ExitStatus.BAD_INPUT;
        }
    }

    private int execute(
            List<String> arguments,
            Terminal terminal,
            Supplier<Registry> registry,
            Function<Request, Session> sessions) {
        CommandLine line = new CommandLine(this);
        commandsFor(arguments).forEach((name, action) -> line.addSubcommand(name, new CommandLine(action.get())));
        ParseResult parsed = line.setExpandAtFiles(false).parseArgs(arguments.toArray(String[]::new));
        CommandLine chosen =
                parsed.hasSubcommand() ? parsed.subcommand().commandSpec().commandLine() : line;
        if (help) {
            terminal.print(chosen.setSeparator(" ").getUsageMessage(CommandLine.Help.Ansi.OFF));
            return ExitStatus.DONE;
        }
        if (version) {
            terminal.print("pipeline " + Build.version() + " (code "
                    + Build.codeDigest().substring(0, 12) + ")\n");
            return ExitStatus.DONE;
        }
        if (chosen.getCommand() instanceof Action action) {
            return action.run(new Invocation(terminal, registry.get(), debug, sessions));
        }
        terminal.err().print(line.getUsageMessage(CommandLine.Help.Ansi.OFF));
        return ExitStatus.BAD_INPUT;
    }

    /** Reading a command's annotations takes time, so the others are left out when the first word names one. */
    private static Map<String, Supplier<Action>> commandsFor(List<String> arguments) {
        Map<String, Supplier<Action>> all = new LinkedHashMap<>();
        all.put("run", RunCommand::new);
        all.put("check", CheckCommand::new);
        all.put("list", ListCommand::new);
        all.put("functions", FunctionsCommand::new);
        all.put("strings", StringsCommand::new);
        all.put("xrefs", XrefsCommand::new);
        all.put("patch", PatchCommand::new);
        all.put("diff", DiffCommand::new);
        all.put("explain", ExplainCommand::new);
        all.put("watch", WatchCommand::new);
        all.put("serve", ServeCommand::new);
        all.put("batch", BatchCommand::new);
        all.put("cache", CacheCommand::new);
        if (!arguments.isEmpty() && all.containsKey(arguments.get(0))) {
            all.keySet().retainAll(Set.of(arguments.get(0)));
        }
        return all;
    }

    private static String usageError(ParameterException e) {
        CommandLine line = e.getCommandLine();
        String command = line.getCommandSpec().qualifiedName();
        String seeHelp = "'" + command + " --help' shows the usage";
        if (e instanceof UnmatchedArgumentException unmatched
                && !unmatched.getUnmatched().isEmpty()) {
            String word = unmatched.getUnmatched().get(0);
            if (word.startsWith("-")) {
                Set<String> options = line.getCommandSpec().optionsMap().keySet();
                return command + ": unknown option " + Suggestions.quote(word) + "\n  "
                        + Suggestions.fix(word.replaceFirst("=.*", ""), options, "options");
            }
            if (line.getParent() == null) {
                return command + ": unknown command " + Suggestions.quote(word) + "\n  "
                        + Suggestions.fix(word, line.getSubcommands().keySet(), "commands");
            }
            return command + ": unexpected argument " + Suggestions.quote(word)
                    + "\n  every value follows an option, as in --input PROGRAM; " + seeHelp;
        }
        return command + ": " + e.getMessage() + "\n  " + seeHelp;
    }
}
