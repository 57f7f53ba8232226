package dev.pipeline.engine.graph;

import static java.util.Objects.requireNonNull;

import dev.pipeline.engine.Container;
import dev.pipeline.engine.Selector;
import dev.pipeline.engine.trace.Mark;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A target's content in one run. */
public final class TargetValue {
    /** The attempt that gave these bytes. */
    public final TargetNode node;

    final Content content;

    TargetValue(TargetNode node, Content content) {
        this.node = node;
        this.content = content;
    }

    /** The value, as the type of the producer that the node came from. */
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
    public <V> V decoded() {
        return (V) content.decoded();
    }

    /** The mark of a part that was just selected, digested once per run. */
    public <R> Mark markOf(Selector<?, R> selector, String argument, R part) {
        Map<String, Mark> known = node.parts(selector.name());
        Mark mark = known.get(argument);
        if (mark == null) {
            mark = Mark.of(selector.encode().apply(part));
            known.put(argument, mark);
        }
        return mark;
    }

    /** Bytes that are decoded at most once, and only when a reader wants more than their digest. It knows no run. */
    public static final class Content {
        public final Container<?> container;
        public final int size;
        private byte @Nullable [] bytes;
        private @Nullable Object decoded;

        Content(Container<?> container, byte[] bytes) {
            this.container = container;
            this.size = bytes.length;
            this.bytes = bytes;
        }

        synchronized Object decoded() {
            if (bytes != null) {
                decoded = container.decode(bytes);
                bytes = null;
            }
            return requireNonNull(decoded, "a container decoded its bytes as null");
        }
    }
}
