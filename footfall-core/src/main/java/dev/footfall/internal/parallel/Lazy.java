package dev.footfall.internal.parallel;

import dev.footfall.internal.bytes.ChangedFiles;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A value that is made once, by the first thread that asks for it. */
public final class Lazy<T extends @Nullable Object> {
  private record Made<V extends @Nullable Object>(V value) {}

  private final Supplier<T> maker;
  private volatile @Nullable Made<T> made;

  public Lazy(Supplier<T> maker) {
    this.maker = maker;
  }

  public T get() {
    Made<T> result = made;
    return (result == null ? make() : result).value();
  }

  private synchronized Made<T> make() {
    Made<T> result = made;
    if (result == null) {
      result = new Made<T>(maker.get());
      ChangedFiles.throwPendingFault();
      made = result;
    }
    return result;
  }
}
