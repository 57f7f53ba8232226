package dev.pipeline.containers.image;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A value computed on first use, once, by whichever thread asks first. */
public final class Lazy<T> {
    private final Supplier<T> compute;
    private volatile @Nullable T value;

    public Lazy(Supplier<T> compute) {
        this.compute = compute;
    }

    public T get() {
        T known = value;
        return known != null ? known : computeOnce();
    }

    private synchronized T computeOnce() {
        T known = value;
        if (known == null) {
            known = compute.get();
            value = known;
        }
        return known;
    }
}
