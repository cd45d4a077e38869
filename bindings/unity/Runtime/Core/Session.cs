using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using Tapsight.Interop;

namespace Tapsight
{
    /// <summary>What a run is to do. With nothing set, it gets on with the game and writes nothing.</summary>
    public sealed class SessionOptions
    {
        public Pack Pack;
        /// <summary>At most one of these: the pack's workflow or mission, or a goal in words for a chooser.</summary>
        public string Workflow, Mission, Goal;
        /// <summary>A script to replay in place of those, and the values of its variables.</summary>
        public Script Script;
        public IReadOnlyDictionary<string, string> Variables;
        /// <summary>Where the trace, its frames and junit.xml go.</summary>
        public string Folder;
        /// <summary>The game chooses, when a poll gives <see cref="RequestKind.Choose"/>.</summary>
        public bool HostChooses;
        /// <summary>Report each cell whose picture disagrees with a supplied board, as an event.</summary>
        public bool CheckBoard;
        /// <summary>A chat model that chooses, and its server. They need a library with the llm feature.</summary>
        public string Model, ModelUrl;
        /// <summary>These need a library with the models feature.</summary>
        public bool ReadText, UseGalleries, FindCharacters;
        /// <summary>A JSON object with any of moves, steps, tokens, allow, ask, crosshair, rules and goals.</summary>
        public string Json;
    }

    /// <summary>
    /// One run of the agent, on a native thread. Any thread may call it, and only Wait and Dispose block. Times are in
    /// seconds, on any one clock that never goes back. Polling and submitting make no garbage.
    /// </summary>
    public sealed unsafe class Session : IDisposable
    {
        readonly ts_session handle;
        // A request's text lasts only until the next poll.
        readonly object polling = new object();

        public Session(SessionOptions options)
        {
            Library.CheckVersion();
            var pack = options.Pack?.Handle;
            var script = options.Script?.Handle;
            bool held = false, scripted = false;
            pack?.DangerousAddRef(ref held);
            script?.DangerousAddRef(ref scripted);
            fixed (byte* workflow = Library.Utf8(options.Workflow), mission = Library.Utf8(options.Mission), goal = Library.Utf8(options.Goal),
                folder = Library.Utf8(options.Folder), model = Library.Utf8(options.Model), url = Library.Utf8(options.ModelUrl), json = Library.Utf8(options.Json),
                variables = Library.Utf8(Script.Json(options.Variables)))
            {
                var raw = new ts_play_options
                {
                    struct_size = (uint)sizeof(ts_play_options),
                    pack = held ? pack.DangerousGetHandle() : IntPtr.Zero,
                    workflow = workflow,
                    mission = mission,
                    goal = goal,
                    folder = folder,
                    model = model,
                    model_url = url,
                    json = json,
                    script = scripted ? script.DangerousGetHandle() : IntPtr.Zero,
                    variables = variables,
                    host_chooses = options.HostChooses ? 1u : 0u,
                    check_board = options.CheckBoard ? 1u : 0u,
                    read_text = options.ReadText ? 1u : 0u,
                    use_galleries = options.UseGalleries ? 1u : 0u,
                    find_characters = options.FindCharacters ? 1u : 0u,
                };
                try { Library.Check(Native.ts_session_start(&raw, out handle)); }
                finally
                {
                    if (held) pack.DangerousRelease();
                    if (scripted) script.DangerousRelease();
                }
            }
        }

        /// <summary>Tells the time, and gives what is wanted. Call it once in each frame.</summary>
        public Request Poll(double now)
        {
            var raw = new ts_request { struct_size = (uint)sizeof(ts_request) };
            lock (polling)
            {
                Library.Check(Native.ts_session_poll(handle, now, &raw));
                return new Request { Raw = raw, Text = Library.Text(raw.text) };
            }
        }

        /// <summary>Gives a frame, at the cost of one copy. False where it was not wanted, or is stale.</summary>
        public bool Submit(ReadOnlySpan<byte> pixels, FrameLayout layout, double captured, Supplied supplied = null)
        {
            fixed (byte* start = &MemoryMarshal.GetReference(pixels))
            {
                var frame = layout.Over(start, pixels.Length);
                return Library.Check(supplied == null ? Native.ts_session_submit(handle, &frame, captured, null) : supplied.Submit(handle, &frame, captured));
            }
        }

        /// <summary>Says that the input just asked for cannot be made. A gesture can be refused up to its press.</summary>
        public void Refuse(string why)
        {
            fixed (byte* text = Library.Utf8(why)) Library.Check(Native.ts_session_refuse(handle, text));
        }

        /// <summary>The goal, screen, candidates and advisories of the choice that is asked for, or null.</summary>
        public string OfferJson()
        {
            byte* json;
            Library.Check(Native.ts_session_offer_json(handle, &json));
            return Library.Take(json);
        }

        /// <summary>Picks a candidate, or with 0 leaves it to the policy. A tap can be held, or dragged onto another.</summary>
        public void Choose(int id, string reason = null, bool hold = false, int onto = 0)
        {
            fixed (byte* text = Library.Utf8(reason))
            {
                var pick = new ts_pick { id = (uint)id, onto = (uint)onto, hold = hold ? 1u : 0u, reason = text };
                Library.Check(Native.ts_session_choose(handle, &pick));
            }
        }

        /// <summary>Attaches an error to the current step. It fails the mission, unless the pack allows it.</summary>
        public void LogError(string message)
        {
            fixed (byte* text = Library.Utf8(message)) Library.Check(Native.ts_session_log_error(handle, text));
        }

        /// <summary>The oldest event that has not been taken, as its line of the trace, or null.</summary>
        public string NextEventJson()
        {
            byte* json;
            Library.Check(Native.ts_session_next_event(handle, &json));
            return Library.Take(json);
        }

        /// <summary>The run so far: passed, stop, reason, steps, missions and more.</summary>
        public string SummaryJson()
        {
            byte* json;
            Library.Check(Native.ts_session_summary_json(handle, &json));
            return Library.Take(json);
        }

        /// <summary>Writes the boxes of what was last found, as far as they fit, and gives how many it wrote.</summary>
        public int GetBoxes(Span<Box> boxes)
        {
            UIntPtr total;
            fixed (Box* first = &MemoryMarshal.GetReference(boxes)) Library.Check(Native.ts_session_boxes(handle, (ts_rect*)first, (UIntPtr)boxes.Length, &total));
            return Math.Min((int)total, boxes.Length);
        }

        /// <summary>Sleeps while the session is busy. It is for a game on a clock of its own.</summary>
        public void Wait(double limit) => Library.Check(Native.ts_session_wait(handle, limit));

        /// <summary>Ends the run once the gesture under way is over. Go on polling until it is done.</summary>
        public void Stop() => Library.Check(Native.ts_session_stop(handle));

        /// <summary>Ends the run and its trace at once, and joins its thread.</summary>
        public void Dispose() => handle.Dispose();
    }
}
