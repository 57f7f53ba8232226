package dev.pipeline.pipes.structure;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A block or an edge's copies, with the tests that have been joined to its own. */
final class Node<B> {
    final int id;
    /** For copies, the block that they lead to. */
    final B block;

    final List<Statement<B>> code;
    final Blocks.Size size;
    /** Empty for a block. */
    final List<?> copies;

    final List<Node<B>> successors = new ArrayList<>(2);
    /** If there is one, the first successor is taken when it holds. */
    @Nullable
    Condition<B> condition;

    boolean isSwitch;
    boolean isHandler;

    Node(int id, B block, List<Statement<B>> code, Blocks.Size size, List<?> copies) {
        this.id = id;
        this.block = block;
        this.code = code;
        this.size = size;
        this.copies = copies;
    }

    /** Whether it is a return or the like, which reads better repeated than jumped to. */
    boolean isShortExit() {
        return successors.isEmpty() && size != Blocks.Size.LONG && !isHandler;
    }

    boolean isCopies() {
        return !copies.isEmpty();
    }

    boolean actsLike(Node<B> other) {
        return id == other.id || (isCopies() && block.equals(other.block) && copies.equals(other.copies));
    }

    /** A switch's count once each. */
    List<Integer> targets() {
        List<Integer> ids = new ArrayList<>(successors.size());
        successors.forEach(successor -> ids.add(successor.id));
        return isSwitch ? ids.stream().distinct().toList() : ids;
    }
}
