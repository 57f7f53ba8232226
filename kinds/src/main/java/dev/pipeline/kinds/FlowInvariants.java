package dev.pipeline.kinds;

import dev.pipeline.containers.cfg.Block;
import dev.pipeline.containers.cfg.Cfg;
import dev.pipeline.containers.cfg.Exit;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.model.Model;
import dev.pipeline.containers.model.ModelFunction;
import dev.pipeline.engine.TargetFailure;
import java.util.HashSet;
import java.util.Set;

/** What every reader of a model or a CFG may rely on. */
final class FlowInvariants {
    private FlowInvariants() {}

    /** Each function lies in code, and has a name of its own. */
    static void model(Model model) {
        Set<String> names = new HashSet<>(model.imports().keySet());
        for (ModelFunction function : model.functions().values()) {
            if (!model.layout().isCode(function.entry())) {
                throw broken("function", function.entry(), "is not in the file-backed part of an executable segment");
            }

            if (function.name().isEmpty() || !names.add(function.name())) {
                throw broken("function", function.entry(), "has no name of its own");
            }
        }
    }

    /** The entry and every edge lead to a block, and a table's index is read in its own block. */
    static void cfg(Cfg cfg) {
        if (!cfg.blocks().containsKey(cfg.entry())) {
            throw broken("function", cfg.entry(), "has no block at its entry");
        }
        for (Block block : cfg.blocks().values()) {
            if (block.last() < block.start() || block.end() <= block.last()) {
                throw broken("block", block.start(), "does not hold its last instruction");
            }
            for (long target : block.exit().successors()) {
                if (!cfg.blocks().containsKey(target)) {
                    throw broken(
                            "block", block.start(), "leads to " + Addresses.hex(target) + ", where no block starts");
                }
            }
            if (block.exit() instanceof Exit.Table table) {
                table(block, table);
            }
        }
    }

    private static void table(Block block, Exit.Table table) {
        if (table.index()
                .map(Exit.Index::at)
                .filter(at -> at < block.start() || at > block.last())
                .isPresent()) {
            throw broken("block", block.start(), "has a table whose index is read in another block");
        }
        Set<Long> values = new HashSet<>();
        for (Exit.Case each : table.cases()) {
            if (!values.add(each.value())) {
                throw broken("block", block.start(), "has two cases for " + each.value());
            }
        }
    }

    private static TargetFailure broken(String what, long address, String cause) {
        return new TargetFailure("the " + what + " at " + Addresses.hex(address) + " " + cause);
    }
}
