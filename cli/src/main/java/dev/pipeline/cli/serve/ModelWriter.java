package dev.pipeline.cli.serve;

import static java.util.Objects.requireNonNull;

import dev.pipeline.cli.project.ModelOnDisk;
import dev.pipeline.cli.serve.state.Refusal;
import dev.pipeline.cli.serve.state.Snapshot;
import dev.pipeline.cli.serve.subject.Subject;
import dev.pipeline.cli.terminal.UserFile;
import dev.pipeline.containers.model.Model;
import dev.pipeline.containers.model.UserModel;
import dev.pipeline.containers.modelfile.ModelEdit;
import dev.pipeline.engine.BadInput;
import dev.pipeline.pipes.flow.FunctionNames;
import dev.pipeline.pipes.flow.FunctionNames.Clash;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Puts edits into the model file, whatever the page last saw of it, and takes them back. */
final class ModelWriter {

    private static final int MOST_UNDONE = 200;

    /** An edit that can be taken back: the file on either side of it, and the keys that it changed. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Done(byte[] before, byte[] after, List<ModelEdit.Change> changes) {}

    private final Deque<Done> undoable = new ArrayDeque<>();
    private final Deque<Done> redoable = new ArrayDeque<>();

    /** @param edit changes the draft, and may be run again if the file changes meanwhile */
    synchronized <R> R write(Snapshot files, Model analysed, Function<ModelEdit, R> edit) {
        AtomicReference<R> answer = new AtomicReference<>();
        apply(files, analysed, draft -> {
                    answer.set(edit.apply(draft));
                    return draft.bytes();
                })
                .ifPresent(done -> {
                    undoable.push(done);
                    redoable.clear();
                });
        if (undoable.size() > MOST_UNDONE) {
            undoable.removeLast();
        }
        return requireNonNull(answer.get());
    }

    synchronized void undo(Snapshot files, Model analysed) {
        revert(undoable, redoable, "undo", files, analysed);
    }

    synchronized void redo(Snapshot files, Model analysed) {
        revert(redoable, undoable, "redo", files, analysed);
    }

    /** The old bytes come back if nobody has touched the file. Otherwise each key gets its old value, unless it was touched. */
    private static void revert(Deque<Done> from, Deque<Done> to, String verb, Snapshot files, Model analysed) {
        if (from.isEmpty()) {
            throw new Refusal(Refusal.CONFLICT, "there is nothing to " + verb);
        }
        Done done = from.getFirst();
        apply(files, analysed, draft -> {
                    boolean isUntouched = Arrays.equals(draft.bytes(), done.after);
                    for (int i = done.changes.size() - 1; i >= 0; i--) {
                        ModelEdit.Change change = done.changes.get(i);
                        if (!draft.has(change.item(), change.key(), change.after())) {
                            from.pop();
                            throw new Refusal(
                                    Refusal.CONFLICT,
                                    files.modelName() + " has another `" + change.key()
                                            + "` there by now, so that edit is passed over");
                        }
                        draft.set(change.item(), change.key(), change.before());
                    }
                    return isUntouched ? done.before : draft.bytes();
                })
                .ifPresent(to::push);
        from.pop();
    }

    private static Optional<Done> apply(Snapshot files, Model analysed, Function<ModelEdit, byte[]> edit) {
        AtomicReference<Done> done = new AtomicReference<>();
        boolean isWritten = new ModelOnDisk(new UserFile(files.modelName(), files.modelFile()), files.program())
                .update(bytes -> {
                    ModelEdit draft = new ModelEdit(files.modelName(), bytes);
                    UserModel before = (draft.document().equals(files.facts().document())
                                    ? files.facts()
                                    : files.read(bytes))
                            .model();
                    byte[] edited;
                    try {
                        edited = edit.apply(draft);
                        refuseNewClash(
                                files, analysed, before, files.read(edited).model());
                    } catch (BadInput inTheDraft) {
                        throw inTheDraft.at(Subject.REQUEST.toString());
                    }
                    done.set(new Done(bytes, edited, draft.changes()));
                    return edited;
                });
        if (!isWritten) {
            throw new Refusal(
                    Refusal.CONFLICT,
                    files.modelName() + " keeps changing\n  try again when the other program is done");
        }
        return Optional.ofNullable(done.get()).filter(each -> !Arrays.equals(each.before, each.after));
    }

    /** Taking a name out can cause one too, if the symbol's name has been given to another function since. */
    private static void refuseNewClash(Snapshot files, Model analysed, UserModel before, UserModel after) {
        Map<Long, String> standing = FunctionNames.clashes(files.program(), analysed, before).stream()
                .collect(Collectors.toMap(Clash::entry, Clash::given));
        for (Clash clash : FunctionNames.clashes(files.program(), analysed, after)) {
            if (!clash.given().equals(standing.get(clash.entry()))) {
                throw Subject.REQUEST.error(clash.cause(), Clash.WAY_OUT);
            }
        }
    }
}
