package dev.pipeline.pipes.isolate;

import dev.pipeline.containers.cfg.Cfg;
import dev.pipeline.containers.llvm.Ir;
import dev.pipeline.containers.llvm.IrContext;
import dev.pipeline.containers.llvm.IrModule;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.model.Model;
import dev.pipeline.engine.Contract;
import dev.pipeline.engine.Inputs;
import dev.pipeline.engine.Key;
import dev.pipeline.engine.Pass;
import dev.pipeline.engine.Pipe;
import dev.pipeline.kinds.Kinds;
import java.util.List;
import java.util.Optional;

/** Makes one IR function of each function's regions. */
public final class Isolate extends Pipe<Pipe.NoOptions> implements Pass<Ir> {
    public Isolate() {
        super(
                "isolate",
                "gives each function an IR function, with real calls and returns",
                NoOptions.class,
                Contract.from(Kinds.ROOT).reading(Kinds.CFG, Kinds.MODEL).to(Kinds.ISOLATED));
    }

    @Override
    public Pass<Ir> configure(Contract contract, NoOptions options) {
        return this;
    }

    @Override
    public Optional<List<Key>> keys(Inputs inputs) {
        return Optional.of(inputs.keys(Kinds.CFG));
    }

    @Override
    public Ir run(Key key, Inputs inputs) {
        Cfg cfg = inputs.read(Kinds.CFG, key);
        List<Ir> regions = cfg.regions().stream()
                .map(region -> inputs.read(Kinds.ROOT, Addresses.regionKey(cfg.entry(), region.start())))
                .toList();
        IrContext context = inputs.closeAfterwards(new IrContext());
        IrModule module = regions.get(0).open(context);
        regions.subList(1, regions.size()).forEach(region -> module.link(region.open(context)));
        new Isolation(
                        cfg,
                        module,
                        entry -> inputs.read(Kinds.MODEL, Key.WHOLE, Model.IS_PATCHED, Addresses.digits(entry)))
                .run();
        module.deleteUnusedSymbols();
        return Ir.of(module);
    }
}
