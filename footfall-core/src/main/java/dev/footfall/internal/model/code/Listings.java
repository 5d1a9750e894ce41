package dev.footfall.internal.model.code;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.function.Consumer;

/** Listings that are made as they are written, so that only a few are in memory at a time. */
public interface Listings {
  /** Turns a listing into what is written for it. It may be called from several threads. */
  interface Renderer<T> {
    /** The number is different for each listing. */
    T render(Listing listing, int number);
  }

  /** Gives {@code writer} what the renderer makes of each, in order and on this thread. */
  <T> void forEach(Renderer<T> renderer, Consumer<T> writer);

  default void writeTo(OutputStream out, byte[] separator, Renderer<byte[]> renderer)
      throws IOException {
    int[] separatorLength = {0};
    try {
      forEach(
          renderer,
          bytes -> {
            try {
              out.write(separator, 0, separatorLength[0]);
              out.write(bytes);
              separatorLength[0] = separator.length;
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
          });
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  static Listings of(Listing only) {
    return new Listings() {
      @Override
      public <T> void forEach(Renderer<T> renderer, Consumer<T> writer) {
        writer.accept(renderer.render(only, 0));
      }
    };
  }
}
