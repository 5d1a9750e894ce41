package dev.footfall.internal.capture.wall;

import dev.footfall.internal.model.stacks.WallState;
import dev.footfall.internal.perfdata.CpuMode;
import dev.footfall.internal.perfdata.Sample;
import java.util.Arrays;

/** Where a thread was and what it did there: all that a sample has but its weight. */
final class WallStack {
  static final WallStack UNSEEN = nowhere(WallState.UNSEEN);
  static final WallStack UNSAMPLED = nowhere(WallState.RUNNING_UNSAMPLED);
  static final WallStack RUNNABLE = nowhere(WallState.RUNNABLE);

  final WallState state;
  final CpuMode mode;
  final long ip;

  /** As it is stored, with its markers. */
  final long[] chain;

  WallStack(WallState state, CpuMode mode, long ip, long[] chain) {
    this.state = state;
    this.mode = mode;
    this.ip = ip;
    this.chain = chain;
  }

  /** Of a sample that has been unwound. */
  static WallStack of(WallState state, Sample sample) {
    long[] chain = new long[sample.callChainLength()];
    for (int i = 0; i < chain.length; i++) {
      chain[i] = sample.callChain(i);
    }
    return new WallStack(state, sample.cpuMode(), sample.ip(), chain);
  }

  static WallStack nowhere(WallState state) {
    return new WallStack(state, CpuMode.USER, 0, new long[0]);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof WallStack that
        && state == that.state
        && ip == that.ip
        && Arrays.equals(chain, that.chain);
  }

  @Override
  public int hashCode() {
    return 31 * state.number() + Arrays.hashCode(chain);
  }

  WallStack as(WallState other) {
    return new WallStack(other, mode, ip, chain);
  }
}
