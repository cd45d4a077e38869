// Tests the plain C# layer, under Mono and under .NET, on a library with the sample game.
// Usage: PROGRAM PACK.zip WORKFLOW
using System;
using System.IO;
using System.Text;
using Tapsight;
using Tapsight.Interop;

static unsafe class Program
{
    static void Main(string[] arguments)
    {
        Library.SetThreads(1);
        RefusesBadInput();
        FindsACellThatIsDrawnWrong();
        MakesNoGarbage();
        Plays(File.ReadAllBytes(arguments[0]), arguments[1]);
        Replays.RecordsAndReplays(Check);
        Library.Shutdown();
    }

    static void Plays(byte[] zip, string workflow)
    {
        using (var game = new Sample("sample:2@540x960"))
        using (var pack = Pack.FromBytes(zip))
        using (var session = new Session(new SessionOptions { Pack = pack, Workflow = workflow }))
        {
            Request request;
            while ((request = session.Poll(game.Now)).Kind != RequestKind.Done)
            {
                if (request.Kind == RequestKind.Frame) Check(session.Submit(game.CaptureBottomUp(out FrameLayout layout), layout, game.Now), "a frame is taken");
                else if (request.Kind == RequestKind.Wait) game.Advance(request.Until - game.Now);
                else game.Input(request);
                session.Wait(60);
            }
            Console.WriteLine($"{workflow}: {request.Text}\nthe game says: {game.Json()}");
            Check(request.Passed && session.SummaryJson().Contains("\"stop\":\"done\""), "the workflow passes");
            Check(game.Json().Contains("\"purchases\":0"), "nothing is bought");
            Check(workflow != "clear-levels" || game.Json().Contains("\"cleared\":[1,2,3]"), "the game agrees");
        }
    }

    static void RefusesBadInput()
    {
        Throws(() => Pack.FromBytes(Encoding.UTF8.GetBytes("version: 1\nscreenz: {}")), ts_status.TS_ERROR_ARGUMENT, "screenz");
        Throws(() => Pack.FromBytes(new byte[0]), ts_status.TS_ERROR_ARGUMENT, "pack.yaml");
        Throws(() => new Session(new SessionOptions { Workflow = "ゆき" }), ts_status.TS_ERROR_ARGUMENT, "needs a pack");
        var session = new Session(new SessionOptions());
        Throws(() => session.Submit(new byte[15], new FrameLayout(2, 2, PixelFormat.Rgba), 0), ts_status.TS_ERROR_IMAGE, "16 bytes");
        // What a domain reload does.
        Library.Shutdown();
        Check(session.Poll(0).Kind == RequestKind.Done, "a shutdown ends the run");
        session.Dispose();
        try { session.Poll(0); Check(false, "a disposed session is refused"); }
        catch (ObjectDisposedException) { }
    }

    static void FindsACellThatIsDrawnWrong()
    {
        using (var game = new Sample("sample:3@540x960,start=board"))
        {
            game.Advance(5);
            var cells = game.TrueBoard(out BoardGrid grid);
            int at = Array.FindIndex(cells, cell => cell.Content == Content.Piece), drawn = cells[at].Kind;
            cells[at].Kind = Array.Find(cells, cell => cell.Content == Content.Piece && cell.Kind != drawn).Kind;
            using (var board = new Board(grid, cells))
            {
                var found = board.Check(game.CaptureBottomUp(out FrameLayout layout), layout);
                Check(found.Length == 1 && found[0].Row * grid.Cols + found[0].Col == at && found[0].Seen.Kind == drawn, "one cell disagrees");
            }
        }
    }

    static void MakesNoGarbage()
    {
        var pixels = new byte[96 * 64 * 4];
        for (int i = 0; i < pixels.Length; i++) pixels[i] = 160;
        var cells = new[] { new Cell(Content.Piece, 0), new Cell(Content.Piece, 1) };
        var grid = new BoardGrid { Rows = 1, Cols = 2, X = 5, Y = 5, PitchX = 10, PitchY = 10 };
        var boxes = new Box[8];
        using (var supplied = new Supplied())
        using (var session = new Session(new SessionOptions { HostChooses = true }))
        {
            const int WarmUp = 6;
            long before = 0;
            int taken = 0;
            for (int frame = 0; session.Poll(frame / 60.0).Kind != RequestKind.Choose; frame++)
            {
                Check(frame < 10000, "a choice is asked for");
                if (frame == WarmUp) before = GC.GetAllocatedBytesForCurrentThread();
                supplied.Clear();
                supplied.AddElement("start", "はじめる", new Box(20, 20, 50, 24));
                supplied.AddValue("coins", frame);
                supplied.SetBoard(grid, cells);
                if (session.Submit(pixels, new FrameLayout(96, 64, PixelFormat.Rgba), frame / 60.0, supplied) && frame >= WarmUp) taken++;
                session.GetBoxes(boxes);
                session.Wait(60);
            }
            long garbage = GC.GetAllocatedBytesForCurrentThread() - before;
            Check(taken > 0 && garbage == 0, $"{taken} frames make no garbage, and not {garbage} bytes");
            Check(session.OfferJson().Contains("はじめる"), "an element's text arrives");
        }
    }

    static void Check(bool holds, string what)
    {
        if (!holds) throw new Exception("failed: " + what);
    }

    static void Throws(Action action, ts_status status, string words)
    {
        try { action(); }
        catch (TapsightException error) when (error.Status == status && error.Message.Contains(words)) { return; }
        Check(false, "an error about " + words);
    }
}
