/* The functions of Windows whose prototypes are built in. Declaring one again puts it in the table. */
#include <winsock2.h>
#include <windows.h>
#include <ctype.h>
#include <errno.h>
#include <io.h>
#include <shellapi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tlhelp32.h>
#include <wchar.h>
#include <wincrypt.h>
#include <wininet.h>

#define KEEP(name) __typeof__(name) name;

/* The C that is written for such a program is built by this machine's compiler, so it has that one's va_list. */
struct __va_list_tag {
    unsigned gp_offset, fp_offset;
    void *overflow_arg_area, *reg_save_area;
};
extern struct __va_list_tag own_arguments;

/* Files and folders. */
KEEP(CreateFileA) KEEP(CreateFileW) KEEP(DeleteFileA) KEEP(DeleteFileW) KEEP(CopyFileA) KEEP(CopyFileW) KEEP(MoveFileA)
KEEP(MoveFileW) KEEP(MoveFileExA) KEEP(MoveFileExW) KEEP(CreateDirectoryA) KEEP(CreateDirectoryW) KEEP(RemoveDirectoryA)
KEEP(RemoveDirectoryW) KEEP(FindFirstFileA) KEEP(FindFirstFileW) KEEP(FindNextFileA) KEEP(FindNextFileW) KEEP(GetFileAttributesA)
KEEP(GetFileAttributesW) KEEP(GetFileAttributesExA) KEEP(GetFileAttributesExW) KEEP(SetFileAttributesA) KEEP(SetFileAttributesW)
KEEP(GetFullPathNameA) KEEP(GetFullPathNameW) KEEP(GetTempPathA) KEEP(GetTempPathW) KEEP(GetTempFileNameA) KEEP(GetTempFileNameW)
KEEP(GetCurrentDirectoryA) KEEP(GetCurrentDirectoryW) KEEP(SetCurrentDirectoryA) KEEP(SetCurrentDirectoryW)
KEEP(GetSystemDirectoryA) KEEP(GetSystemDirectoryW) KEEP(GetWindowsDirectoryA) KEEP(GetWindowsDirectoryW) KEEP(CreateFileMappingA)
KEEP(CreateFileMappingW) KEEP(GetDiskFreeSpaceA) KEEP(GetDiskFreeSpaceW) KEEP(CreateNamedPipeA) KEEP(CreateNamedPipeW)
KEEP(ReadFile) KEEP(WriteFile) KEEP(CloseHandle) KEEP(FindClose) KEEP(FlushFileBuffers) KEEP(GetFileSize) KEEP(GetFileSizeEx)
KEEP(GetFileType) KEEP(SetFilePointer) KEEP(SetFilePointerEx) KEEP(SetEndOfFile) KEEP(LockFile) KEEP(LockFileEx) KEEP(UnlockFile)
KEEP(UnlockFileEx) KEEP(MapViewOfFile) KEEP(UnmapViewOfFile) KEEP(FlushViewOfFile) KEEP(DeviceIoControl) KEEP(CreatePipe)
KEEP(PeekNamedPipe) KEEP(DuplicateHandle) KEEP(GetStdHandle) KEEP(SetStdHandle) KEEP(GetConsoleMode) KEEP(WriteConsoleW)
KEEP(ReadConsoleW)

/* Memory. */
KEEP(VirtualAlloc) KEEP(VirtualAllocEx) KEEP(VirtualFree) KEEP(VirtualProtect) KEEP(VirtualProtectEx) KEEP(VirtualQuery)
KEEP(GetProcessHeap) KEEP(HeapCreate) KEEP(HeapDestroy) KEEP(HeapAlloc) KEEP(HeapReAlloc) KEEP(HeapFree) KEEP(HeapSize)
KEEP(LocalAlloc) KEEP(LocalFree) KEEP(GlobalAlloc) KEEP(GlobalFree) KEEP(GlobalLock) KEEP(GlobalUnlock) KEEP(ReadProcessMemory)
KEEP(WriteProcessMemory) KEEP(FlushInstructionCache)

/* Modules, processes and threads. */
KEEP(LoadLibraryA) KEEP(LoadLibraryW) KEEP(LoadLibraryExA) KEEP(LoadLibraryExW) KEEP(GetModuleHandleA) KEEP(GetModuleHandleW)
KEEP(GetModuleHandleExA) KEEP(GetModuleHandleExW) KEEP(GetModuleFileNameA) KEEP(GetModuleFileNameW) KEEP(CreateProcessA)
KEEP(CreateProcessW) KEEP(GetCommandLineA) KEEP(GetCommandLineW) KEEP(GetEnvironmentVariableA) KEEP(GetEnvironmentVariableW)
KEEP(SetEnvironmentVariableA) KEEP(SetEnvironmentVariableW) KEEP(ExpandEnvironmentStringsA) KEEP(ExpandEnvironmentStringsW)
KEEP(GetStartupInfoA) KEEP(GetStartupInfoW) KEEP(ShellExecuteA) KEEP(ShellExecuteW) KEEP(OutputDebugStringA)
KEEP(OutputDebugStringW) KEEP(FindResourceA) KEEP(FindResourceW) KEEP(GetComputerNameA) KEEP(GetComputerNameW) KEEP(GetUserNameA)
KEEP(GetUserNameW) KEEP(GetVersionExA) KEEP(GetVersionExW) KEEP(FreeLibrary) KEEP(GetProcAddress) KEEP(LoadResource)
KEEP(LockResource) KEEP(SizeofResource) KEEP(OpenProcess) KEEP(TerminateProcess) KEEP(ExitProcess) KEEP(GetExitCodeProcess)
KEEP(GetCurrentProcess) KEEP(GetCurrentProcessId) KEEP(CreateThread) KEEP(CreateRemoteThread) KEEP(ExitThread) KEEP(ResumeThread)
KEEP(SuspendThread) KEEP(GetCurrentThread) KEEP(GetCurrentThreadId) KEEP(TlsAlloc) KEEP(TlsFree) KEEP(TlsGetValue)
KEEP(TlsSetValue) KEEP(FlsAlloc) KEEP(FlsFree) KEEP(FlsGetValue) KEEP(FlsSetValue) KEEP(WinExec) KEEP(IsDebuggerPresent)
KEEP(IsProcessorFeaturePresent) KEEP(GetSystemInfo) KEEP(CreateToolhelp32Snapshot) KEEP(Process32FirstW) KEEP(Process32NextW)
KEEP(OpenProcessToken) KEEP(AdjustTokenPrivileges)

/* Waiting and time. */
KEEP(CreateEventA) KEEP(CreateEventW) KEEP(CreateMutexA) KEEP(CreateMutexW) KEEP(OpenMutexA) KEEP(OpenMutexW)
KEEP(CreateSemaphoreA) KEEP(CreateSemaphoreW) KEEP(SetEvent) KEEP(ResetEvent) KEEP(ReleaseMutex) KEEP(ReleaseSemaphore)
KEEP(WaitForSingleObject) KEEP(WaitForSingleObjectEx) KEEP(WaitForMultipleObjects) KEEP(InitializeCriticalSection)
KEEP(InitializeCriticalSectionAndSpinCount) KEEP(DeleteCriticalSection) KEEP(EnterCriticalSection) KEEP(TryEnterCriticalSection)
KEEP(LeaveCriticalSection) KEEP(AcquireSRWLockExclusive) KEEP(ReleaseSRWLockExclusive) KEEP(Sleep) KEEP(GetTickCount)
KEEP(GetTickCount64) KEEP(GetSystemTime) KEEP(GetLocalTime) KEEP(GetSystemTimeAsFileTime) KEEP(SystemTimeToFileTime)
KEEP(FileTimeToSystemTime) KEEP(QueryPerformanceCounter) KEEP(QueryPerformanceFrequency)

/* Errors and text. */
KEEP(FormatMessageA) KEEP(FormatMessageW) KEEP(lstrlenA) KEEP(lstrlenW) KEEP(lstrcmpA) KEEP(lstrcmpW) KEEP(lstrcmpiA)
KEEP(lstrcmpiW) KEEP(lstrcpyA) KEEP(lstrcpyW) KEEP(lstrcatA) KEEP(lstrcatW) KEEP(MessageBoxA) KEEP(MessageBoxW) KEEP(wsprintfA)
KEEP(wsprintfW) KEEP(GetLastError) KEEP(SetLastError) KEEP(RaiseException) KEEP(SetUnhandledExceptionFilter)
KEEP(UnhandledExceptionFilter) KEEP(MultiByteToWideChar) KEEP(WideCharToMultiByte) KEEP(GetACP) KEEP(IsDBCSLeadByteEx)
KEEP(LCMapStringW) KEEP(CompareStringW)

/* The registry, services and cryptography. */
KEEP(RegOpenKeyExA) KEEP(RegOpenKeyExW) KEEP(RegCreateKeyExA) KEEP(RegCreateKeyExW) KEEP(RegQueryValueExA) KEEP(RegQueryValueExW)
KEEP(RegSetValueExA) KEEP(RegSetValueExW) KEEP(RegDeleteValueA) KEEP(RegDeleteValueW) KEEP(RegDeleteKeyA) KEEP(RegDeleteKeyW)
KEEP(RegEnumKeyExA) KEEP(RegEnumKeyExW) KEEP(OpenSCManagerA) KEEP(OpenSCManagerW) KEEP(CreateServiceA) KEEP(CreateServiceW)
KEEP(OpenServiceA) KEEP(OpenServiceW) KEEP(StartServiceA) KEEP(StartServiceW) KEEP(CryptAcquireContextA)
KEEP(CryptAcquireContextW) KEEP(RegCloseKey) KEEP(CloseServiceHandle) KEEP(CryptGenRandom) KEEP(CryptCreateHash)
KEEP(CryptHashData) KEEP(CryptEncrypt) KEEP(CryptDecrypt) KEEP(CryptReleaseContext)

/* The network. */
KEEP(InternetOpenA) KEEP(InternetOpenW) KEEP(InternetOpenUrlA) KEEP(InternetOpenUrlW) KEEP(InternetConnectA)
KEEP(InternetConnectW) KEEP(HttpOpenRequestA) KEEP(HttpOpenRequestW) KEEP(HttpSendRequestA) KEEP(HttpSendRequestW)
KEEP(InternetReadFile) KEEP(InternetCloseHandle) KEEP(WSAStartup) KEEP(WSACleanup) KEEP(WSAGetLastError) KEEP(socket)
KEEP(closesocket) KEEP(connect) KEEP(bind) KEEP(listen) KEEP(accept) KEEP(send) KEEP(recv) KEEP(sendto) KEEP(recvfrom)
KEEP(select) KEEP(setsockopt) KEEP(gethostbyname) KEEP(inet_addr) KEEP(htons) KEEP(ntohs) KEEP(htonl) KEEP(ntohl)

/* The C library. */
KEEP(malloc) KEEP(calloc) KEEP(realloc) KEEP(free) KEEP(abort) KEEP(exit) KEEP(_exit) KEEP(atoi) KEEP(atol) KEEP(strtol)
KEEP(strtoul) KEEP(strtod) KEEP(getenv) KEEP(qsort) KEEP(bsearch) KEEP(rand) KEEP(srand) KEEP(system) KEEP(memcpy) KEEP(memmove)
KEEP(memset) KEEP(memcmp) KEEP(memchr) KEEP(strlen) KEEP(strcpy) KEEP(strncpy) KEEP(strcat) KEEP(strncat) KEEP(strcmp)
KEEP(strncmp) KEEP(strchr) KEEP(strrchr) KEEP(strstr) KEEP(strerror) KEEP(strspn) KEEP(strcspn) KEEP(strtok) KEEP(_strdup)
KEEP(_stricmp) KEEP(_strnicmp) KEEP(wcslen) KEEP(wcscpy) KEEP(wcsncpy) KEEP(wcscat) KEEP(wcscmp) KEEP(wcsncmp) KEEP(wcschr)
KEEP(wcsrchr) KEEP(wcsstr) KEEP(_wcsicmp) KEEP(wcstombs) KEEP(mbstowcs) KEEP(fopen) KEEP(_wfopen) KEEP(fclose) KEEP(fread)
KEEP(fwrite) KEEP(fflush) KEEP(fseek) KEEP(ftell) KEEP(fgets) KEEP(fputs) KEEP(fputc) KEEP(fgetc) KEEP(puts) KEEP(putchar)
KEEP(printf) KEEP(fprintf) KEEP(sprintf) KEEP(_snprintf) KEEP(sscanf) KEEP(vfprintf) KEEP(_vsnprintf) KEEP(perror) KEEP(_errno)
KEEP(_open) KEEP(_wopen) KEEP(_close) KEEP(_read) KEEP(_write) KEEP(_lseeki64) KEEP(tolower) KEEP(toupper)
