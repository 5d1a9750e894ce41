package dev.footfall.internal.probe;

import dev.footfall.internal.perfdata.Sample;
import dev.footfall.internal.probe.plan.ProbedInstruction;
import dev.footfall.internal.probe.plan.Use;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Tells which of one probe's firings are hits, where that depends on the firings before them: the
 * turn of a loop is no call, and a callee's return ends the calls that had jumped to it.
 */
final class Sieve {
  /** Calls that an exception ended wait for ever, unless another comes to their frame. */
  private static final int MAX_WAITING = 1 << 18;

  /** The kernel's return probe replaces a return address with the start of a page. */
  private static final long PAGE_MASK = 0xfff;

  private record Turn(int tid, long function) {}

  private record TailCall(int site, long returnAddress) {}

  private final HitReader reader;
  private final List<ProbedInstruction> sites;
  private final Set<Long> resumptions = new HashSet<>();
  private final Set<Turn> turns = new HashSet<>();
  private final Map<Hit.Call, List<TailCall>> waitingByFrame = new HashMap<>();

  Sieve(HitReader reader) {
    this.reader = reader;
    sites = reader.probe.sites();
    sites.stream()
        .filter(site -> site.use() == Use.RESUMPTION)
        .forEach(site -> resumptions.add(site.address()));
  }

  /** The sites that a firing counts for. Firings must come in order of time. */
  List<Integer> sift(Sample sample) {
    int index = reader.siteIndex(sample.raw());
    ProbedInstruction site = sites.get(index);
    return switch (site.use()) {
      case TURN -> {
        turns.add(new Turn(sample.tid(), site.entry()));
        yield List.of();
      }
      case FOLLOWED_JUMP -> await(index, sample);
      case JUMP -> {
        long caller = reader.returnAddress(sample.raw()) - sample.ip() + site.address();
        yield resumptions.contains(caller) ? await(index, sample) : List.of(index);
      }
      case CALLEE_RETURN -> ended(site, sample, reader.returnAddress(sample.raw()));
      case RESUMPTION -> ended(site, sample, sample.ip());
      case HIT, SOME_COPIES, HIT_OR_TURN -> {
        if (!turns.isEmpty() && turns.remove(new Turn(sample.tid(), site.entry()))) {
          yield List.of();
        }
        List<Integer> all = ended(site, sample, reader.returnAddress(sample.raw()));
        all.addFirst(index);
        yield all;
      }
    };
  }

  /** After a loss, what was waited for may have passed. */
  void forget() {
    turns.clear();
    waitingByFrame.clear();
  }

  private List<Integer> await(int index, Sample sample) {
    if (waitingByFrame.size() == MAX_WAITING) {
      waitingByFrame.clear();
    }
    ProbedInstruction site = sites.get(index);
    List<TailCall> calls =
        waitingByFrame.computeIfAbsent(reader.frame(sample, site), _ -> new ArrayList<>());
    calls.removeIf(call -> sites.get(call.site).entry() == site.entry());
    calls.add(new TailCall(index, reader.returnAddress(sample.raw())));
    return List.of();
  }

  /** A call with another return address has ended long ago, by an exception. */
  private List<Integer> ended(ProbedInstruction site, Sample sample, long returnAddress) {
    List<TailCall> calls =
        waitingByFrame.isEmpty() ? null : waitingByFrame.remove(reader.frame(sample, site));
    List<Integer> ended = new ArrayList<>();
    for (TailCall call : calls == null ? List.<TailCall>of() : calls.reversed()) {
      boolean isOwnFunction = site.use().isHit() && sites.get(call.site).entry() == site.entry();
      if (!isOwnFunction
          && (call.returnAddress == returnAddress || (returnAddress & PAGE_MASK) == 0)) {
        ended.add(call.site);
      }
    }
    return ended;
  }
}
