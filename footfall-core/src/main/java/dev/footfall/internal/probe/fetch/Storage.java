package dev.footfall.internal.probe.fetch;

import java.util.List;

/** Where the bytes of a variable, or of a part of one, are. */
sealed interface Storage {
  /** The bytes from {@code offset} on, of which {@code size} are wanted. */
  Storage part(long offset, long size);

  /** The bytes as one number. */
  Fetch number();

  record InMemory(Fetch address) implements Storage {
    @Override
    public Storage part(long offset, long size) {
      return new InMemory(address.plus(offset));
    }

    @Override
    public Fetch number() {
      return address.load();
    }
  }

  /** In a register, or nowhere but known all the same. */
  record Computed(Fetch number) implements Storage {
    @Override
    public Storage part(long offset, long size) {
      if (offset != 0) {
        throw new Unavailable("is in the upper part of a register; fetch the register");
      }
      return this;
    }
  }

  record Missing(String reason) implements Storage {
    static final Missing OPTIMIZED_OUT = new Missing("is optimized out");

    @Override
    public Storage part(long offset, long size) {
      return this;
    }

    @Override
    public Fetch number() {
      throw new Unavailable(reason);
    }
  }

  record Piece(Storage storage, long size) {}

  /** Spread over several places, in order. */
  record Pieces(List<Piece> pieces) implements Storage {
    @Override
    public Storage part(long offset, long size) {
      long start = 0;
      for (int i = 0; i < pieces.size(); start += pieces.get(i++).size) {
        Piece piece = pieces.get(i);
        if (offset >= start && offset + size <= start + piece.size) {
          return piece.storage.part(offset - start, size);
        }
        if (offset == start) {
          return new Pieces(pieces.subList(i, pieces.size()));
        }
      }
      return Missing.OPTIMIZED_OUT;
    }

    @Override
    public Fetch number() {
      throw new Unavailable("is split over several places");
    }
  }
}
