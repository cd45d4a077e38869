using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Tapsight;

/// <summary>Replays the stored script in the sample game, and records that replay as if a person made it.</summary>
static class Replays
{
    const string Folder = "bindings/python/tests/stored/script-v1";
    const string Secret = "ゆき\"s secret";

    public static void RecordsAndReplays(Action<bool, string> check)
    {
        var files = Directory.GetFiles(Folder, "*", SearchOption.AllDirectories)
            .ToDictionary(path => path.Substring(Folder.Length + 1).Replace('\\', '/'), File.ReadAllBytes);
        string run = Path.Combine(Path.GetTempPath(), Path.GetRandomFileName());
        var variables = new Dictionary<string, string> { ["player"] = Secret };
        using (var game = new Sample("sample:4@540x1200"))
        using (var script = Script.FromFiles(files))
        using (var session = new Session(new SessionOptions { Script = script, Variables = variables }))
        using (var recording = new Recording(run))
        {
            Request request;
            string typed = null;
            while ((request = session.Poll(game.Now)).Kind != RequestKind.Done)
            {
                if (request.Kind == RequestKind.Frame)
                {
                    var pixels = game.CaptureBottomUp(out FrameLayout layout);
                    session.Submit(pixels, layout, game.Now);
                    recording.Frame(pixels, layout, game.Now);
                }
                else if (request.Kind == RequestKind.Wait) game.Advance(request.Until - game.Now);
                else if (request.Kind == RequestKind.Type) recording.Type(typed = request.Text, game.Now);
                else if (request.Kind == RequestKind.Press || request.Kind == RequestKind.Release)
                    recording.Pointer(request.X, request.Y, request.Kind == RequestKind.Press, game.Now);
                game.Input(request);
                session.Wait(60);
            }
            recording.Finish();
            Console.WriteLine($"replay: {request.Text}");
            check(request.Passed && typed == Secret && game.Json().Contains("\"screen\":\"settings\""), "the script replays");
        }
        string trace = File.ReadAllText(Path.Combine(run, "trace.jsonl"));
        Directory.Delete(run, true);
        check(trace.Contains("5 inputs recorded") && !trace.Contains("secret"), "the recording has each input, and no secret");
    }
}
