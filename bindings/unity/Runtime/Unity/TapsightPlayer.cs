using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using UnityEngine;

namespace Tapsight
{
    /// <summary>Lets tapsight play this game. Put one on an object of its own, in the first scene.</summary>
    [AddComponentMenu("tapsight/Tapsight Player")]
    [DisallowMultipleComponent]
    public sealed class TapsightPlayer : MonoBehaviour
    {
        // A hitch, a breakpoint or a spell in the background must not use up the agent's patience.
        const float LongestFrame = 0.25f;

        [Tooltip("A pack's zip, renamed to end in .bytes, or a lone pack.yaml. Without one, it gets on with the game.")]
        public TextAsset pack;
        [Tooltip("Begin a run as soon as the scene starts. A launch argument begins one either way.")]
        public bool playOnStart;
        public string workflow, mission;
        [Tooltip("Offer uGUI, TextMeshPro, UI Toolkit and colliders as structure, beside what is seen.")]
        public bool offerElements = true;
        [Tooltip("Colliders on these layers are offered. So are those with a pointer handler, on any layer.")]
        public LayerMask tappableLayers;
        [Tooltip("Treat Debug.LogError as an exception is treated: it fails the mission, unless the pack allows it.")]
        public bool failOnErrors;
        public bool drawOverlay = true;
        [Tooltip("Threads for perception. The game's own is never one of them.")]
        public int threads = 1;

        /// <summary>Called as a frame is captured, for the game to add its board, values and outcome.</summary>
        public event Action<Wants, Supplied> Supplying;
        /// <summary>Called with the offer as JSON in a run where the game chooses. It returns an id, or 0.</summary>
        public Func<string, int> Chooser { get; set; }

        public static TapsightPlayer Current { get; private set; }
        public bool IsRunning => session != null;
        public bool Passed { get; private set; }
        /// <summary>How the last run ended, in a line.</summary>
        public string Summary { get; private set; }
        public string RunFolder { get; private set; }

        readonly Supplied supplied = new Supplied();
        readonly Overlay overlay = new Overlay();
        volatile Session session;
        Capture capture;
        IHand hand;
        double clock;
        bool quitAtEnd;

        /// <summary>Begins a run. A test yields what this returns, and then reads <see cref="Passed"/>.</summary>
        public IEnumerator Play(string workflow = null, string mission = null) => Begin(new SessionOptions
        {
            Workflow = string.IsNullOrEmpty(workflow) ? null : workflow,
            Mission = string.IsNullOrEmpty(mission) ? null : mission,
        });

        /// <summary>The same for a script.</summary>
        public IEnumerator Replay(Script script, IReadOnlyDictionary<string, string> variables = null) =>
            Begin(new SessionOptions { Script = script, Variables = variables });

        IEnumerator Begin(SessionOptions options)
        {
            End(false, "another run was begun");
            RunFolder = Path.Combine(Application.persistentDataPath, "tapsight-runs", DateTime.Now.ToString("yyyyMMdd-HHmmss", CultureInfo.InvariantCulture));
            try
            {
                Library.SetThreads(threads);
                capture = new Capture(Submit);
                hand = Hands.For(gameObject);
                using (var loaded = pack == null ? null : Pack.FromBytes(pack.bytes))
                {
                    options.Pack = loaded;
                    options.Folder = RunFolder;
                    options.HostChooses = Chooser != null;
                    options.CheckBoard = true;
                    session = new Session(options);
                }
                Application.logMessageReceivedThreaded += OnLog;
                StartCoroutine(Run(session));
            }
            catch (Exception error)
            {
                Fail(error);
            }
            return new WaitWhile(() => IsRunning);
        }

        /// <summary>Ends the run once the gesture under way is over.</summary>
        public void Stop() => session?.Stop();

        void Awake()
        {
            if (Current != null) Destroy(this);
            else Current = this;
        }

        void Start()
        {
            if (Current != this) return;
            if (transform.parent == null) DontDestroyOnLoad(gameObject);
            string askedWorkflow = Launch.Argument("tapsight-workflow"), askedMission = Launch.Argument("tapsight-mission");
            quitAtEnd = askedWorkflow != null || askedMission != null;
            if (quitAtEnd) Play(askedWorkflow, askedMission);
            else if (playOnStart) Play(workflow, mission);
        }

        // Unity also calls this before a domain reload, and when play mode ends.
        void OnDisable()
        {
            End(false, "the player was disabled");
            overlay.Dispose();
            supplied.Dispose();
        }

        IEnumerator Run(Session own)
        {
            var endOfFrame = new WaitForEndOfFrame();
            while (true)
            {
                yield return endOfFrame;
                if (session != own) yield break;
                try { Serve(); }
                catch (Exception error) { Fail(error); }
            }
        }

        void Serve()
        {
            clock += Mathf.Min(Time.unscaledDeltaTime, LongestFrame);
            var request = session.Poll(clock);
            switch (request.Kind)
            {
                case RequestKind.Done:
                    End(request.Passed, request.Text);
                    return;
                case RequestKind.Frame:
                    if (capture.IsPending) break;
                    supplied.Clear();
                    if (offerElements && (request.Wants & Wants.Elements) != 0) Elements.Gather(supplied, tappableLayers.value);
                    Supplying?.Invoke(request.Wants, supplied);
                    capture.Begin(clock);
                    break;
                case RequestKind.Choose:
                    session.Choose(Chooser?.Invoke(session.OfferJson()) ?? 0);
                    break;
                default:
                    if (request.Gesture != Gesture.None) Perform(request);
                    break;
            }
            // After the capture, so that the agent never sees its own drawing.
            if (drawOverlay) overlay.Draw(session, request);
        }

        void Perform(Request request)
        {
            var at = new Vector2(request.X, request.Height - request.Y);
            string refusal;
            if (request.Kind == RequestKind.Press && (request.Width != Screen.width || request.Height != Screen.height))
                refusal = "the screen has turned or changed size";
            else if (request.Kind == RequestKind.Press && !Screen.safeArea.Contains(at))
                refusal = "the press is outside the screen's safe area";
            else if (request.Kind == RequestKind.KeyDown || request.Kind == RequestKind.KeyUp)
                refusal = hand.Keys(request.Text, request.Kind == RequestKind.KeyDown);
            else if (request.Kind == RequestKind.Type)
                refusal = hand.Type(request.Text);
            else
                refusal = hand.Point(request.Kind, at);
            if (refusal != null) session.Refuse(refusal);
        }

        void Submit(ReadOnlySpan<byte> pixels, FrameLayout layout, double captured)
        {
            try { session?.Submit(pixels, layout, captured, supplied); }
            catch (TapsightException error) { Fail(error); }
        }

        void OnLog(string message, string stack, LogType type)
        {
            if (type != LogType.Exception && type != LogType.Assert && !(failOnErrors && type == LogType.Error)) return;
            // Any thread may log, also just as the run ends.
            try { session?.LogError(message + "\n" + stack); }
            catch (ObjectDisposedException) { }
        }

        void Fail(Exception error)
        {
            Debug.LogException(error);
            Release();
            Report(false, "could not run: " + error.Message, 3);
        }

        void End(bool passed, string summary)
        {
            if (session == null) return;
            Release();
            Report(passed, summary, passed ? 0 : 1);
        }

        void Release()
        {
            Application.logMessageReceivedThreaded -= OnLog;
            var ended = session;
            session = null;
            ended?.Dispose();
            capture?.Dispose();
            hand?.Dispose();
            capture = null;
            hand = null;
        }

        void Report(bool passed, string summary, int status)
        {
            Passed = passed;
            Summary = summary;
            Debug.Log($"tapsight: {summary}\n{RunFolder}");
            if (quitAtEnd) Application.Quit(status);
        }
    }
}
