// The members of Unity that the package uses, and no others, as its reference source and manuals declare them. They
// let the package be compiled where there is no Unity. Nothing here runs.
using System;
using System.Collections;

namespace Unity.Collections
{
    public struct NativeArray<T> where T : struct { public extern ReadOnlySpan<T> AsReadOnlySpan(); }
}

namespace UnityEngine
{
    public class Object
    {
        public extern string name { get; }
        public static extern void Destroy(Object obj);
        public static extern void DestroyImmediate(Object obj);
        public static extern void DontDestroyOnLoad(Object target);
        public static extern T[] FindObjectsByType<T>(FindObjectsSortMode sortMode) where T : Object;
    }
    public enum FindObjectsSortMode { None }
    public sealed class GameObject : Object
    {
        public GameObject(string name, params Type[] components) { }
        public extern Transform transform { get; }
        public extern int layer { get; }
        public extern T AddComponent<T>() where T : Component;
        public extern T GetComponent<T>();
        public extern bool TryGetComponent<T>(out T component);
        public extern T[] GetComponentsInChildren<T>(bool includeInactive);
    }
    public class Component : Object
    {
        public extern Transform transform { get; }
        public extern GameObject gameObject { get; }
        public extern T GetComponent<T>();
        public extern T GetComponentInParent<T>();
        public extern T[] GetComponentsInChildren<T>();
        public extern void SendMessage(string methodName, object value);
    }
    public class Behaviour : Component { public extern bool isActiveAndEnabled { get; } }
    public class MonoBehaviour : Behaviour { public extern Coroutine StartCoroutine(IEnumerator routine); }
    public sealed class Coroutine { }
    public sealed class WaitForEndOfFrame { }
    public abstract class CustomYieldInstruction : IEnumerator
    {
        public extern object Current { get; }
        public extern bool MoveNext();
        public extern void Reset();
    }
    public sealed class WaitWhile : CustomYieldInstruction { public WaitWhile(Func<bool> predicate) { } }
    public class Transform : Component
    {
        public extern Transform parent { get; }
        public extern bool IsChildOf(Transform parent);
        public extern void SetParent(Transform parent, bool worldPositionStays);
    }
    public sealed class RectTransform : Transform
    {
        public extern Vector2 anchorMin { set; }
        public extern Vector2 anchorMax { set; }
        public extern Vector2 sizeDelta { set; }
        public extern void GetWorldCorners(Vector3[] fourCornersArray);
    }
    public sealed class AddComponentMenu : Attribute { public AddComponentMenu(string menuName) { } }
    public sealed class DisallowMultipleComponent : Attribute { }
    public class TooltipAttribute : Attribute { public TooltipAttribute(string tooltip) { } }
    public class TextAsset : Object { public extern byte[] bytes { get; } }
    public struct LayerMask { public extern int value { get; } }

    public enum LogType { Error, Assert, Exception }
    public class Application
    {
        public delegate void LogCallback(string condition, string stackTrace, LogType type);
        public static event LogCallback logMessageReceivedThreaded { add { } remove { } }
        public static extern string persistentDataPath { get; }
        public static extern bool isPlaying { get; }
        public static extern bool isEditor { get; }
        public static extern bool isBatchMode { get; }
        public static extern bool isMobilePlatform { get; }
        public static extern bool runInBackground { get; set; }
        public static extern void Quit(int exitCode);
    }
    public class Debug
    {
        public static extern void Log(object message);
        public static extern void LogError(object message);
        public static extern void LogException(Exception exception);
    }
    public class Time
    {
        public static extern float unscaledDeltaTime { get; }
        public static extern int frameCount { get; }
    }
    public class AndroidJavaObject : IDisposable
    {
        public extern T Call<T>(string methodName, params object[] args);
        public extern T GetStatic<T>(string fieldName);
        public extern void Dispose();
    }
    public class AndroidJavaClass : AndroidJavaObject { public AndroidJavaClass(string className) { } }

    public struct Mathf { public static extern float Min(float a, float b); }
    public struct Vector2
    {
        public float x, y;
        public Vector2(float x, float y) : this() { }
        public static extern Vector2 positiveInfinity { get; }
        public static extern Vector2 negativeInfinity { get; }
        public static extern Vector2 Min(Vector2 lhs, Vector2 rhs);
        public static extern Vector2 Max(Vector2 lhs, Vector2 rhs);
        public static extern Vector2 operator -(Vector2 a, Vector2 b);
        public static extern Vector2 operator *(Vector2 a, float d);
        public static extern implicit operator Vector2(Vector3 v);
        public static extern implicit operator Vector3(Vector2 v);
    }
    public struct Vector3 { public float x, y, z; public Vector3(float x, float y, float z) : this() { } }
    public struct Rect
    {
        public Rect(Vector2 position, Vector2 size) { }
        public extern Vector2 min { get; }
        public extern Vector2 max { get; }
        public extern Vector2 center { get; }
        public extern float width { get; }
        public extern float height { get; }
        public extern bool Contains(Vector2 point);
    }
    public struct Bounds { public extern Vector3 min { get; } public extern Vector3 max { get; } }
    public struct Ray { }
    public struct Color
    {
        public float a;
        public static extern Color black { get; }
        public static extern Color red { get; }
        public static extern Color green { get; }
        public static extern Color cyan { get; }
    }

    public class Collider : Component { public extern Bounds bounds { get; } }
    public class Collider2D : Behaviour { public extern Bounds bounds { get; } }
    public struct RaycastHit { public extern Collider collider { get; } }
    public struct RaycastHit2D { public extern Collider2D collider { get; } }
    public class Physics { public static extern bool Raycast(Ray ray, out RaycastHit hitInfo); }
    public class Physics2D { public static extern RaycastHit2D GetRayIntersection(Ray ray); }

    public sealed class Camera : Behaviour
    {
        public static extern Camera main { get; }
        public extern Ray ScreenPointToRay(Vector3 pos);
        public extern Vector3 WorldToScreenPoint(Vector3 position);
    }
    public sealed class Screen
    {
        public static extern int width { get; }
        public static extern int height { get; }
        public static extern Rect safeArea { get; }
    }
    public sealed class SystemInfo
    {
        public static extern bool supportsAsyncGPUReadback { get; }
        public static extern bool graphicsUVStartsAtTop { get; }
    }
    public enum TextureFormat { RGBA32 }
    public enum RenderTextureFormat { ARGB32 }
    public class Texture : Object { public extern int width { get; } public extern int height { get; } }
    public class RenderTexture : Texture { public RenderTexture(int width, int height, int depth, RenderTextureFormat format) { } }
    public static class ScreenCapture { public static extern void CaptureScreenshotIntoRenderTexture(RenderTexture renderTexture); }
    public sealed class Shader : Object { public static extern Shader Find(string name); }
    public class Material : Object
    {
        public Material(Shader shader) { }
        public extern void SetInt(string name, int value);
        public extern bool SetPass(int pass);
    }
    public sealed class GL
    {
        public const int LINES = 1;
        public static extern void PushMatrix();
        public static extern void PopMatrix();
        public static extern void LoadPixelMatrix(float left, float right, float bottom, float top);
        public static extern void Begin(int mode);
        public static extern void End();
        public static extern void Color(Color c);
        public static extern void Vertex3(float x, float y, float z);
    }
}

namespace UnityEngine.Rendering
{
    public enum CompareFunction { Always }
    public struct AsyncGPUReadbackRequest
    {
        public extern bool hasError { get; }
        public extern int width { get; }
        public extern int height { get; }
        public extern Unity.Collections.NativeArray<T> GetData<T>(int layer = 0) where T : struct;
    }
    public static class AsyncGPUReadback
    {
        public static extern AsyncGPUReadbackRequest Request(Texture src, int mipIndex, TextureFormat dstFormat, Action<AsyncGPUReadbackRequest> callback = null);
    }
}

namespace UnityEngine.SceneManagement
{
    public struct Scene { public extern GameObject[] GetRootGameObjects(); }
    public class SceneManager { public static extern void LoadScene(int sceneBuildIndex); }
}
