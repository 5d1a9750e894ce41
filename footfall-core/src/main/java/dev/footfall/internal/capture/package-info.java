/**
 * Records processes through {@code perf_event_open}.
 *
 * <p>{@link dev.footfall.internal.capture.Sampler} turns a user's options into a {@link
 * dev.footfall.internal.capture.Recorder}. Other jobs make their own from a {@link
 * dev.footfall.internal.capture.process.Target}, some {@link
 * dev.footfall.internal.capture.events.SampledEvent}s and {@link
 * dev.footfall.internal.capture.RecordObserver}s.
 */
@NullMarked
package dev.footfall.internal.capture;

import org.jspecify.annotations.NullMarked;
